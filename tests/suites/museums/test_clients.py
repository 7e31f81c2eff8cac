import json
from email.utils import formatdate
from itertools import pairwise
from time import time

import pytest

from impasto.errors import InputError
from impasto.suites.museums.clients import connect
from impasto.suites.museums.work import UnavailableError, Work
from tests.suites.museums.loopback import RECORDS, TEPAPA_KEY, Reply, as_json

every_museum = pytest.mark.parametrize("name", RECORDS)


def an_id(name, number=7):
    return f"Harbour {number}.jpg" if name == "commons" else str(number)


def look_up(name, object_id):
    with connect(name) as client:
        return client.look_up(object_id)


def search(name):
    with connect(name) as client:
        return list(client.search("harbour"))


@every_museum
def test_an_open_work_is_looked_up_and_downloaded(museums, name, tmp_path):
    museums[name].add(an_id(name))
    with connect(name) as client:
        record = client.look_up(an_id(name))
        client.download(record, tmp_path / "image")
    work = record.work
    assert (work.title, work.artist, work.date) == ("A Harbour", "A Painter", "1850")
    assert work.reference == f"{name}:{an_id(name)}"
    assert (tmp_path / "image").read_bytes() == museums[name].images[an_id(name)]


@every_museum
def test_a_work_in_copyright_is_refused_though_it_has_an_image(museums, name):
    museums[name].add(an_id(name), is_open=False)
    with pytest.raises(UnavailableError, match="not marked as public domain"):
        look_up(name, an_id(name))


@pytest.mark.parametrize("value", ["true", "false", 1, None])
def test_only_a_plain_true_is_public_domain(museums, value):
    for name in ("met", "aic"):
        museums[name].add(7, is_open=value)
        with pytest.raises(UnavailableError, match="not marked as public domain"):
            look_up(name, "7")


@every_museum
def test_an_unknown_work_is_named_as_such(museums, name):
    with pytest.raises(UnavailableError, match="does not exist or has been withdrawn"):
        look_up(name, an_id(name))


@every_museum
@pytest.mark.parametrize("reply", [None, [], {"data": 3, "query": 3, "hasRepresentation": 3}])
def test_a_reply_of_another_shape_is_refused(museums, name, reply):
    museums[name].faults["/"] = [as_json(reply)]
    with pytest.raises(UnavailableError, match="not in the expected form"):
        look_up(name, an_id(name))


@pytest.mark.parametrize(
    ("name", "field"),
    [("met", "primaryImage"), ("cleveland", "images"), ("aic", "image_id")],
)
def test_an_open_record_may_lack_an_image(museums, name, field):
    museums[name].add(7)[field] = None
    with pytest.raises(UnavailableError, match="no open image"):
        look_up(name, "7")


@every_museum
def test_a_search_pages_and_keeps_only_open_paintings(museums, name):
    for number in range(1, 106):
        museums[name].add(an_id(name, number), b"-", is_open=number != 2, painting=number != 3)
    dropped = {2} if name == "commons" else {2, 3}
    expected = [an_id(name, number) for number in range(1, 106) if number not in dropped]
    assert [record.work.object_id for record in search(name)] == expected


@every_museum
def test_a_search_may_find_nothing(museums, name):
    assert search(name) == []


def test_the_met_may_list_an_id_twice_or_one_that_is_gone(museums):
    museums["met"].add(7)
    museums["met"].faults["search"] = [as_json({"total": 3, "objectIDs": [6, 7, 7]})]
    assert [record.work.object_id for record in search("met")] == ["7"]


def test_chicago_is_not_asked_beyond_its_cap(museums):
    for number in range(1, 1102):
        museums["aic"].add(number, b"-")
    assert len(search("aic")) == 1000
    assert len(museums["aic"].requests) == 10


@pytest.mark.parametrize(("master", "width"), [(5000, 1686), (1200, 843), (500, 500)])
def test_chicago_is_not_asked_for_more_than_its_master(museums, master, width):
    museums["aic"].add(7)["thumbnail"] = {"width": master}
    assert look_up("aic", "7").image_url.endswith(f"/7/full/{width},/0/default.jpg")


def test_te_papa_gives_the_image_that_is_open(museums):
    images = museums["tepapa"].add(7)["hasRepresentation"]
    closed = {"rights": {"title": "Copyright Te Papa"}, "contentUrl": images[0]["contentUrl"] + "x"}
    images.insert(0, images[0] | closed)
    assert look_up("tepapa", "7").image_url == images[1]["contentUrl"]


def test_te_papa_is_not_asked_without_a_key(museums, monkeypatch):
    monkeypatch.delenv("TEPAPA_API_KEY")
    with pytest.raises(UnavailableError, match="TEPAPA_API_KEY"):
        look_up("tepapa", "7")
    assert museums["tepapa"].requests == []


def test_the_key_follows_no_redirect_and_goes_to_no_image_host(museums, tmp_path):
    tepapa, other = museums["tepapa"], museums["met"]
    other.faults["/moved"] = [as_json(tepapa.add(7))]
    tepapa.faults["/object/7"] = [Reply(status=303, headers={"Location": f"{other.url}/moved"})]
    with connect("tepapa") as client:
        client.download(client.look_up("7"), tmp_path / "image")
    keys = [request.headers.get("x-api-key") for request in tepapa.requests + other.requests]
    assert keys == [TEPAPA_KEY, None, None]


@pytest.mark.parametrize(
    ("location", "reason"),
    [("/v1/objects/7", "redirected more than"), ("file:///absent", "not a web address")],
)
def test_redirects_that_lead_nowhere_are_refused(museums, location, reason):
    museums["met"].faults["/"] = [Reply(status=302, headers={"Location": location})] * 9
    with pytest.raises(UnavailableError, match=reason):
        look_up("met", "7")


def test_requests_keep_the_museums_gap_and_name_the_user(museums, monkeypatch):
    monkeypatch.delenv("IMPASTO_MIRROR_GAP")
    monkeypatch.setenv("IMPASTO_CONTACT", "lab@example.org\n")
    museums["tepapa"].add(7)
    with connect("tepapa") as client:
        for _ in range(3):
            client.look_up("7")
    requests = museums["tepapa"].requests
    assert min(after.time - before.time for before, after in pairwise(requests)) >= 0.2
    assert requests[0].headers["user-agent"].endswith("; lab@example.org)")


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(museums, as_date):
    museums["met"].add(7)
    moment, began = int(time()) + 2, time()
    wait = formatdate(moment, usegmt=True) if as_date else "1"
    museums["met"].faults["/"] = [Reply(status=429, headers={"Retry-After": wait})]
    assert look_up("met", "7").work.title == "A Harbour"
    assert time() >= (moment if as_date else began + 1) - 0.01


def test_a_long_retry_after_is_reported_and_no_request_follows(museums):
    museums["met"].faults["/"] = [Reply(status=503, headers={"Retry-After": "3600"})]
    with connect("met") as client:
        for object_id in "78":
            with pytest.raises(UnavailableError, match="asks for a pause of 60 minutes"):
                client.look_up(object_id)
    assert len(museums["met"].requests) == 1


@pytest.mark.parametrize("value", ["nan", "inf", "-5", "soon"])
def test_a_senseless_retry_after_is_ignored(museums, value):
    museums["met"].add(7)
    museums["met"].faults["/"] = [Reply(status=429, headers={"Retry-After": value})]
    assert look_up("met", "7").work.title == "A Harbour"


def test_a_mirror_stands_in_for_the_image_host(museums, monkeypatch):
    museums["met"].add(7)["primaryImage"] = "https://images.metmuseum.org/ep/a.jpg?v=1"
    record = look_up("met", "7")
    with connect("met") as client:
        assert client.image_address(record) == f"{museums['met'].url}/ep/a.jpg?v=1"
    monkeypatch.setenv("IMPASTO_MET_IMAGE_URL", museums["aic"].url)
    with connect("met") as client:
        assert client.image_address(record) == f"{museums['aic'].url}/ep/a.jpg?v=1"


@pytest.mark.parametrize("variable", ["IMPASTO_MET_URL", "IMPASTO_MIRROR_GAP"])
def test_a_bad_setting_is_named(museums, monkeypatch, variable):
    monkeypatch.setenv(variable, "soon")
    with pytest.raises(InputError, match=variable):
        look_up("met", "7")


@pytest.mark.parametrize("text", ["met:", "met:../1", "aic:1?x", "commons:a|b.jpg", "louvre:1"])
def test_a_malformed_reference_is_refused(text):
    with pytest.raises(InputError):
        Work.from_reference(text)


def test_a_commons_name_may_be_written_as_in_its_address():
    written = Work.from_reference("Commons:File:The_Night_Watch.jpg")
    assert written.reference == "commons:The Night Watch.jpg"


class TestRecordedReplies:
    @pytest.fixture
    def serve(self, museums, shared):
        def serve(name, *files):
            replies = [Reply((shared / "museums" / name / file).read_bytes()) for file in files]
            museums[name].faults["/"] = replies

        return serve

    def test_met(self, museums, shared, serve):
        serve("met", "object_painting.json", "object_not_public_domain.json")
        record = look_up("met", "436830")
        assert record.work.artist == "Philips Koninck"
        assert record.image_url.endswith("/original/DP145898.jpg")
        with pytest.raises(UnavailableError, match="isPublicDomain is false"):
            look_up("met", "1")
        recorded = json.loads((shared / "museums/met/objects_100_2023.json").read_text()).values()
        museums["met"].records = {str(raw["objectID"]): raw for raw in recorded}
        found = {int(record.work.object_id) for record in search("met")}
        assert 436830 in found
        assert found <= {raw["objectID"] for raw in recorded if raw["isPublicDomain"]}

    def test_cleveland(self, museums, shared, serve):
        serve("cleveland", "search_page_100_2020.json", "search_empty.json")
        records = search("cleveland")
        assert len(records) == 68
        assert all(record.image_url.endswith(".jpg") for record in records)
        cole = next(record for record in records if record.work.object_id == "93014")
        assert (cole.work.artist, cole.work.medium) == ("Thomas Cole", "oil on canvas")
        assert cole.image_url.endswith("_print.jpg")

    def test_chicago(self, serve):
        serve("aic", "search_page.json", "listing_page_2023.json", "search_page.json")
        assert [r.work.object_id for r in search("aic")] == ["243872", "11723", "14572", "27281"]
        serve("aic", "object_not_public_domain.json")
        with pytest.raises(UnavailableError, match="is_public_domain is false"):
            look_up("aic", "1")

    def test_commons(self, museums, serve):
        serve("commons", "query_imageinfo_page.json", "query_imageinfo_last_page.json")
        records = search("commons")
        assert "gucontinue" in museums["commons"].requests[1].query
        assert 10 <= len(records) <= 13
        assert not any("<" in r.work.credit or "QS:" in r.work.credit for r in records)
