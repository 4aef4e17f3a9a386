"""Rebuilds starter.safetensors from recorded and synthetic voices.

starter.json is the recipe; this script writes the manifests that it names.

Usage: make_starter.py DATA, where DATA holds fsdd/, audiomnist/, an4-digits/ and speech-commands/.
"""

import csv
import hashlib
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
CLI = HERE.parents[1] / "build" / "bin" / "oscilab-cli"

DIGITS = "zero one two three four five six seven eight nine".split()
# These share one class. None is a homophone of a digit.
OTHER_WORDS = (
    "hello okay thanks what please sorry maybe really wait look listen again nothing something "
    "good great nice cool funny strange ready start finish open close water coffee paper people "
    "table window morning evening today tomorrow music magnet science question answer number "
    "name time home work play talk speak hear see know think want like have take make come give "
    "here there where when why how who this that they them you me she he it is was can will not "
    "and but so if or then now very much more many few big small long short high low new old red "
    "blue green black white man woman child friend mother father door floor phone light sound "
    "box fish knife line wife fire fun done run sun shoe true free hero heaven sick late"
).split()
TEST_NOISES = ("doing_the_dishes", "exercise_bike")
FLITE_VOICES = "awb rms slt kal16".split()
ESPEAK_ACCENTS = "en-us en-us en-us-nyc en-gb en-gb-x-rp en-gb-scotland en-029".split()
ESPEAK_VOICES = (
    "m1 m2 m3 m4 m5 m6 m7 f1 f2 f3 f4 f5 klatt klatt2 klatt3 klatt4 Andy Annie Alicia Andrea "
    "belinda benjamin caleb david edward linda Michael paul steph travis grandma grandpa"
).split()


class Clip(NamedTuple):
    file: Path
    label: str
    speaker: str


def list_speech_commands_clips(directory: Path) -> list[Clip]:
    return [Clip(f, f.parent.name, f.name.split("_")[0]) for f in sorted(directory.glob("*/*.flac"))]


def list_digit_clips(directory: Path) -> list[Clip]:
    """For files named digit_speaker_take, as in FSDD."""
    files = sorted(directory.glob("[0-9]_*"))
    return [Clip(f, DIGITS[int(f.name[0])], f.name.split("_")[1]) for f in files]


def synthesise_clip(word: str, take: int, directory: Path) -> Clip:
    generator = random.Random(f"{word} {take}")
    file, text = directory / f"{word}_{take}.wav", word + generator.choice(["", ".", "?", "!", ","])
    if take % 2 == 0:
        voice = generator.choice(FLITE_VOICES)
        pitch = generator.uniform(150, 260) if voice == "slt" else generator.uniform(85, 190)
        command = ["flite", "-voice", voice, "-t", text, "-o", str(file)]
        command += ["--setf", f"duration_stretch={generator.uniform(0.85, 1.5)}"]
        command += ["--setf", f"int_f0_target_mean={pitch}"]
    else:
        voice = f"{generator.choice(ESPEAK_ACCENTS)}+{generator.choice(ESPEAK_VOICES)}"
        command = ["espeak-ng", "-v", voice, "-w", str(file), "-s", str(generator.randint(110, 190))]
        command += ["-p", str(generator.randint(25, 80)), text]
    subprocess.run(command, check=True)
    return Clip(file, word, voice)


def synthesise_clips(words: list[str], take_count: int, directory: Path) -> list[Clip]:
    with ThreadPoolExecutor() as pool:
        jobs = [
            pool.submit(synthesise_clip, word, take, directory)
            for word in words
            for take in range(take_count)
        ]
    return [job.result() for job in jobs]


def list_transcribed_clips(directory: Path) -> list[Clip]:
    with (directory / "transcripts.csv").open() as file:
        rows = list(csv.DictReader(file))
    return [Clip(directory / row["file"], row["transcript"], row["speaker"]) for row in rows]


class TestSet(NamedTuple):
    strings: list[Clip]
    digits: list[Clip]
    audiomnist: list[Clip]
    others: list[Clip]
    noise_files: list[Path]

    def list_names(self) -> frozenset[str]:
        clips = self.strings + self.digits + self.audiomnist + self.others
        return frozenset([clip.speaker for clip in clips] + [file.stem for file in self.noise_files])


def select_test_set(data_directory: Path, part: int = 0) -> TestSet:
    """A third of the speakers of AN4 and of six rare digits, a tenth of AudioMNIST, a fifth of the
    rest. Part 0 is never trained on. Part 1 is for choosing settings, in runs that hold it out too."""

    def select_clips(clips: list[Clip], part_count: int) -> list[Clip]:
        return [c for c in clips if hashlib.sha256(c.speaker.encode()).digest()[1] % part_count == part]

    commands = data_directory / "speech-commands"
    digits = list_speech_commands_clips(commands / "digits")
    others = list_speech_commands_clips(commands / "commands")
    others += list_speech_commands_clips(commands / "other-words")
    counts = Counter(clip.label for clip in digits)
    rare = [clip for clip in digits if counts[clip.label] < 20]
    rare_speakers = {clip.speaker for clip in rare}
    common = [clip for clip in digits + others if clip.speaker not in rare_speakers]
    speakers = {clip.speaker for clip in select_clips(common, 5) + select_clips(rare, 3)}
    return TestSet(
        select_clips(list_transcribed_clips(data_directory / "an4-digits"), 3),
        [clip for clip in digits if clip.speaker in speakers],
        select_clips(list_digit_clips(data_directory / "audiomnist"), 10),
        [clip for clip in others if clip.speaker in speakers],
        [commands / "noise" / f"{name}.flac" for name in TEST_NOISES],
    )


def write_manifest(path: Path, clips: list[Clip]) -> str:
    label_header = "transcript" if any(" " in clip.label for clip in clips) else "label"
    with path.open("w", newline="") as file:
        csv.writer(file).writerow(("file", label_header, "speaker"))
        csv.writer(file).writerows((clip.file.resolve(), *clip[1:]) for clip in clips)
    return str(path)


def write_manifests(data_directory: Path, directory: Path, held_out_names: frozenset[str]) -> None:
    """Each list of other words has the position, in the recipe, of the digits in the same voices."""
    commands = data_directory / "speech-commands"
    others = list_speech_commands_clips(commands / "commands")
    others += list_speech_commands_clips(commands / "other-words")
    noises = [Clip(file, "_background", file.stem) for file in sorted(commands.glob("noise/*"))]
    synthetic_others = synthesise_clips(sorted({clip.label for clip in others}), 20, directory)
    synthetic_others += [c._replace(label="other") for c in synthesise_clips(OTHER_WORDS, 6, directory)]
    manifests = {
        "recorded-digits": list_speech_commands_clips(commands / "digits"),
        "synthetic-digits": synthesise_clips(DIGITS, 100, directory),
        "fsdd": list_digit_clips(data_directory / "fsdd"),
        "audiomnist": list_digit_clips(data_directory / "audiomnist"),
        "an4-digits": list_transcribed_clips(data_directory / "an4-digits"),
        "recorded-others": others + noises,
        "synthetic-others": synthetic_others,
    }
    for stem, clips in manifests.items():
        write_manifest(directory / f"{stem}.csv", [c for c in clips if c.speaker not in held_out_names])


def train_model(data_directory: Path, model: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        write_manifests(data_directory, Path(name), select_test_set(data_directory).list_names())
        recipe = shutil.copy(HERE / "starter.json", name)
        subprocess.run([str(CLI), "run", str(recipe), "--save-model", str(model)], check=True)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not (Path(sys.argv[1]) / "audiomnist").is_dir():
        sys.exit(__doc__)
    train_model(Path(sys.argv[1]), HERE / "starter.safetensors")
