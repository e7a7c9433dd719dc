"""The real download code, against a local server."""

import hashlib
import http.server
import io
import json
import threading
import zipfile

import pytest

from appliance.config import Config
from appliance.speech.model_files import ModelFiles, Publishers
from appliance.trouble import Trouble

NAME = Config().stt.model
VOICE = "en/en_GB/test/low/en_GB-test-low.onnx"


def archive():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as zipped:
        zipped.writestr(f"{NAME}/am/final.mdl", "weights")
    return content.getvalue()


class Site(http.server.HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        voice = {VOICE: b"voice", f"{VOICE}.json": b"{}"}
        facts = {
            path: {"md5_digest": hashlib.md5(body).hexdigest()} for path, body in voice.items()
        }
        index = json.dumps({"en_GB-test-low": {"files": facts}}).encode()
        self.files = {f"mirror/{NAME}.zip": archive(), "voices.json": index, **voice}
        checksums = {f"{NAME}.zip": hashlib.sha256(self.files[f"mirror/{NAME}.zip"]).hexdigest()}
        self.publishers = Publishers(
            [f"{self.url}/main", f"{self.url}/mirror"], self.url, checksums
        )
        self.requests, self.hangs_up = 0, False


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        body = self.server.files.get(self.path[1:])
        if body is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return self.wfile.write(body[:10] if self.server.hangs_up else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        yield site
        site.shutdown()


@pytest.fixture
def files(site, tmp_path):
    def files(**settings):
        config = Config.model_validate({"models_dir": tmp_path, **settings})
        return ModelFiles(config, site.publishers)

    return files


def test_models_are_fetched_once_from_whichever_publisher_answers(site, files):
    found = files(tts={"voice": "en_GB-test-low"})
    assert (found.recogniser() / "am/final.mdl").read_text() == "weights"
    assert found.voice().read_bytes() == b"voice"
    site.requests = 0
    assert found.recogniser().exists() and found.voice().exists()
    assert site.requests == 0


@pytest.mark.parametrize("fault", ["tampered", "cut off", "missing"])
def test_a_failed_download_leaves_nothing_and_says_where_and_what_else_to_do(
    site, files, tmp_path, fault
):
    site.hangs_up = fault == "cut off"
    if fault != "cut off":
        site.files[f"mirror/{NAME}.zip"] = b"tampered" if fault == "tampered" else None
    with pytest.raises(
        Trouble, match=rf"(?s){site.url}/mirror/{NAME}.zip.*stt.model to the folder"
    ):
        files().recogniser()
    assert [path.name for path in tmp_path.iterdir()] == [".lock"]


def test_half_a_voice_is_not_kept(site, files, tmp_path):
    site.files[VOICE] = b"tampered"
    with pytest.raises(Trouble, match="does not match its checksum"):
        files(tts={"voice": "en_GB-test-low"}).voice()
    assert [path.name for path in tmp_path.iterdir()] == [".lock"]


def test_what_a_killed_download_left_behind_is_cleared(files, tmp_path):
    (tmp_path / ".partial" / NAME).mkdir(parents=True)
    (tmp_path / ".partial" / NAME / "junk").touch()
    assert [path.name for path in files().recogniser().iterdir()] == ["am"]


def test_a_folder_of_the_users_own_needs_no_download(site, files, tmp_path):
    zipfile.ZipFile(io.BytesIO(archive())).extractall(tmp_path / "mine")
    for folder in (tmp_path / "mine", tmp_path / "mine" / NAME):
        assert files(stt={"model": str(folder)}).recogniser() == tmp_path / "mine" / NAME
    assert site.requests == 0


@pytest.mark.parametrize(
    ("settings", "kind", "message"),
    [
        ({"wake": {"words": ["jarvis"]}}, "wake_words", "Did you mean 'hey_jarvis'"),
        ({"tts": {"voice": "en_GB-tset-low"}}, "voice", "Did you mean 'en_GB-test-low'"),
        ({"tts": {"voice": "/none/v.onnx"}}, "voice", "tts.voice: there is no file /none/v.onnx"),
        ({"stt": {"model": "/none"}}, "recogniser", "/none is not the folder of a Vosk model"),
    ],
)
def test_a_model_that_does_not_exist_is_named(files, settings, kind, message):
    with pytest.raises(Trouble, match=message):
        getattr(files(**settings), kind)()
