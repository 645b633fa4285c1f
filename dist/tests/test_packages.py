"""Each way of installing Secchi, as the manual describes it and outside the checkout."""

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FAILING = "SELECT count(*) > 0 AS failing FROM summary.quality_checks WHERE check_status = 'FAIL'"
# Those of Java SE, and the others that docs/how-to/install.md names.
JRE_MODULES = "java.se,jdk.unsupported,jdk.httpserver,jdk.management,jdk.crypto.ec,jdk.net"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@contextlib.contextmanager
def demo(secchi, **options):
    command = [secchi, "demo", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield next(line for line in process.stdout if "listening on" in line).split()[-1]
        finally:
            process.terminate()
            process.stdout.read()


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """Options for a process that finds a JRE and the usual Unix tools, but no JDK or Maven."""
    home = tmp_path_factory.mktemp("bare")
    jdk = Path(os.environ.get("JAVA_HOME") or Path(shutil.which("javac")).resolve().parents[1])
    run(jdk / "bin/jlink", "--add-modules", JRE_MODULES, "--output", home / "jre")
    for tool in ("bash", "dirname", "grep", "mv", "readlink", "zsh"):
        (home / "jre/bin" / tool).symlink_to(shutil.which(tool))
    variables = {"PATH": str(home / "jre/bin"), "HOME": str(home)}
    return {"cwd": home, "env": variables | {"AWS_EC2_METADATA_DISABLED": "true"}}


@pytest.fixture(scope="module")
def installed(tmp_path_factory, bare):
    """A link on the PATH to the launcher of the unpacked archive."""
    folder = tmp_path_factory.mktemp("opt") / "my programs"
    folder.mkdir()
    (archive,) = ROOT.glob("dist/target/secchi-*.tar.gz")
    run("tar", "-xzf", archive, "-C", folder)
    (launcher,) = folder.glob("secchi-*/bin/secchi")
    link = Path(bare["env"]["PATH"]) / "secchi"
    link.symlink_to(launcher)
    return link


@pytest.fixture(scope="module")
def server(installed, bare):
    with demo(installed, **bare) as uri:
        yield uri


def test_the_archive_runs_the_demo_with_only_a_jre(installed, bare, server):
    answer = run(installed, "query", "--server", server, "--format", "csv", FAILING, **bare)

    assert answer.split() == ["failing", "true"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("mea", "measure"), ("measure --dry", "--dry-run"), ("query --format j", "json")],
)
def test_bash_completes_commands_options_and_values(installed, bare, typed, offered):
    script = """
        source <(secchi completion)
        COMP_LINE="secchi $1"; read -ra COMP_WORDS <<<"$COMP_LINE"
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_secchi; echo "${COMPREPLY[@]}"
    """

    assert run("bash", "-c", script, "bash", typed, **bare).split() == [offered]


def test_zsh_takes_the_same_script(installed, bare):
    script = "source <(secchi completion); print -r -- $_comps[secchi]"

    assert "_complete_secchi" in run("zsh", "-f", "-c", script, **bare)


def test_a_fresh_clone_runs_the_demo(tmp_path):
    run("git", "clone", "--quiet", ROOT.as_uri(), tmp_path / "secchi")

    with demo("bin/secchi", cwd=tmp_path / "secchi") as uri:
        answer = run("bin/secchi", "query", "--server", uri, FAILING, cwd=tmp_path / "secchi")

    assert "true" in answer


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_python_package_installs_and_answers(tmp_path, server, source):
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT / "clients/python")
        (package,) = tmp_path.glob("secchi-*-py3-none-any.whl")
    else:
        package = f"git+{ROOT.as_uri()}#subdirectory=clients/python"
    # An environment of its own shows that the package names all that it needs.
    python = tmp_path / "venv/bin/python"
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    run(*pip, "--python", python, "install", "--no-compile", package)
    program = (
        "import secchi, sys; print(secchi.connect(sys.argv[1]).sql(sys.argv[2]).to_arrow()[0][0])"
    )

    assert run(python, "-I", "-c", program, server, FAILING, cwd=tmp_path).strip() == "True"
