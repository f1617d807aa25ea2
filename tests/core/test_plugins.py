import pickle
import shutil

from alqa.core.plugins import load_plugin, named_files


def test_what_a_users_code_has_pickled_loads_after_its_folder_has_moved(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/mine.py").write_text("def home():\n    return __file__\n")
    with (plugin := load_plugin("mine.py:home", tmp_path / "a")).importable():
        saved = pickle.dumps(plugin.value)
    shutil.move(tmp_path / "a", tmp_path / "b")
    with load_plugin("mine.py:home", tmp_path / "b").importable():
        assert pickle.loads(saved)() == str(tmp_path / "b/mine.py")


def test_a_folder_counts_by_its_files_names_and_contents_and_a_lone_slash_is_none(tmp_path):
    def checksums(**contents):
        for name, content in contents.items():
            (tmp_path / "prompts" / name).write_text(content)
        return named_files({"a": ["prompts/", "/", "./", "prompts", "x" * 5000]}, [tmp_path])

    (tmp_path / "prompts").mkdir()
    before = checksums(one="1", two="2")
    assert list(before) == ["prompts/"]
    assert checksums(one="2", two="1") != before == checksums(one="1", two="2")
