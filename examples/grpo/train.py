"""TRL's GRPOTrainer on Impasto's prompts and reward, with a small real vision model.

This proves the wiring only. A few steps on a CPU do not teach a model to draw.
"""

import argparse
from pathlib import Path

from datasets import Dataset
from transformers import AutoModelForImageTextToText, AutoProcessor
from trl import GRPOConfig, GRPOTrainer

from impasto import training

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
SIDE = 256
TRAINED_LAYERS = 2


def small_enough_for_a_cpu():
    """The model sees one tile of 256 px instead of 17 of 512 px, and only its last layers learn."""
    tile = {"longest_edge": SIDE}
    processor = AutoProcessor.from_pretrained(
        MODEL, do_image_splitting=False, size=tile, max_image_size=tile, image_seq_len=16
    )
    model = AutoModelForImageTextToText.from_pretrained(MODEL, dtype="float32")
    model.requires_grad_(False)
    model.model.text_model.layers[-TRAINED_LAYERS:].requires_grad_(True)
    return model, processor


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=5)
    parser.add_argument("--out", default="runs/grpo")
    args = parser.parse_args()

    # The full briefing has about 2,000 tokens, which so small a model cannot follow.
    instructions = Path(__file__).with_name("instructions.md").read_text()
    rows = training.prompts(
        "ink", args.steps, SIDE, tier=1, where={"kind": "replication"}, instructions=instructions
    )
    model, processor = small_enough_for_a_cpu()
    settings = GRPOConfig(
        output_dir=args.out,
        max_steps=args.steps,
        num_generations=6,
        per_device_train_batch_size=6,
        max_completion_length=48,
        temperature=0.7,
        learning_rate=1e-5,
        logging_steps=1,
        use_cpu=True,
        bf16=False,
        gradient_checkpointing=False,
        save_strategy="no",
        report_to="none",
    )
    trainer = GRPOTrainer(
        model=model,
        processing_class=processor,
        reward_funcs=training.reward,
        train_dataset=Dataset.from_list(rows),
        args=settings,
    )
    trainer.train()

    print("| Step | Mean reward | Spread in the group | Valid | Gradient norm |")
    print("|--:|--:|--:|--:|--:|")
    for log in trainer.state.log_history[:-1]:
        values = (log[name] for name in ("reward", "reward_std", "impasto/valid", "grad_norm"))
        print(f"| {log['step']} | " + " | ".join(f"{value:.3f}" for value in values) + " |")


if __name__ == "__main__":
    main()
