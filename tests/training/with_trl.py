"""One step of TRL's GRPOTrainer with `environment_factory`. Prints what the model was shown.

The model is a tiny Qwen2-VL whose replies are scripted. The schemas, the parsing of calls, the tool
loop, the pictures in the forward pass and the reward are all the real ones.
"""

import json
import sys

import transformers
from datasets import Dataset
from transformers.utils import get_json_schema
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen3_template, qwen3_vl_chat_template

from impasto import training
from impasto.core.plugins import MEDIA

TOKENIZER = "HuggingFaceTB/SmolVLM-256M-Instruct"
MARKS = ["<|vision_start|>", "<|image_pad|>", "<|vision_end|>", "<|video_pad|>"]
END = "<end_of_utterance>"


class Processor(transformers.Qwen2VLProcessor):
    def check_argument_for_proper_class(self, name, argument):
        """There is no processor of videos, since that needs torchvision."""


work = json.load(sys.stdin)
tokenizer = transformers.AutoTokenizer.from_pretrained(TOKENIZER)
tokenizer.add_tokens(MARKS, special_tokens=True)
tokenizer.image_token = "<|image_pad|>"
tokenizer.chat_template = qwen3_vl_chat_template.replace("<|im_end|>", END)
tokenizer.response_template = json.loads(json.dumps(qwen3_template).replace("<|im_end|>", END))
images = transformers.Qwen2VLImageProcessorPil()
processor = Processor(images, tokenizer, chat_template=tokenizer.chat_template)
start, picture, end, video = tokenizer.convert_tokens_to_ids(MARKS)
config = transformers.Qwen2VLConfig(
    vision_config={"depth": 1, "embed_dim": 16, "hidden_size": 16, "num_heads": 1},
    text_config={
        "vocab_size": len(tokenizer),
        "hidden_size": 16,
        "intermediate_size": 16,
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
        "num_key_value_heads": 1,
        "rope_parameters": {"rope_type": "default", "mrope_section": [2, 3, 3]},
    },
    vision_start_token_id=start,
    image_token_id=picture,
    vision_end_token_id=end,
    video_token_id=video,
)
seen = []


class Scripted(GRPOTrainer):
    def _generate_single_turn(self, prompt_ids, *args, **options):
        self.generation_config.max_new_tokens = 1
        super()._generate_single_turn(prompt_ids, *args, **options)
        seen.append([tokenizer.decode(ids) for ids in prompt_ids])
        replies = [
            "\n".join(
                f"<tool_call>\n{json.dumps({'name': tool, 'arguments': args})}\n</tool_call>"
                for tool, args in calls
            )
            for calls in work["turns"][len(seen) - 1]
        ]
        return (
            [tokenizer.encode(text + END, add_special_tokens=False) for text in replies],
            None,
            None,
        )


trainer = Scripted(
    model=transformers.Qwen2VLForConditionalGeneration(config),
    processing_class=processor,
    environment_factory=training.environment_factory("ink"),
    train_dataset=Dataset.from_list(training.prompts("ink", 1, size=128, multi_turn=True)),
    args=GRPOConfig(
        work["out"],
        max_steps=1,
        num_generations=2,
        per_device_train_batch_size=2,
        max_completion_length=4000,
        logging_steps=1,
        use_cpu=True,
        bf16=False,
        gradient_checkpointing=False,
        save_strategy="no",
        report_to="none",
    ),
)
trainer.train()
schemas = {}
for medium in MEDIA.names():
    environment = training.environment_factory(medium)()
    tools = [
        name for name in dir(environment) if name[0] != "_" and name not in ("reset", "get_reward")
    ]
    schemas[medium] = [get_json_schema(getattr(environment, name))["function"] for name in tools]
print(json.dumps({"log": trainer.state.log_history[0], "seen": seen, "schemas": schemas}))
