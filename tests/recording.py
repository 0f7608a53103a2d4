#!/usr/bin/env python3
"""Runs flamekit record on programs whose answers are known: as whoever runs this, as an ordinary
user, and as one who may not use perf events. Times are compared with those that the program or the
kernel gives for the same run.

Usage: tests/recording.py FOLDER_OF_COMMANDS [TEST]..."""
import ctypes
import functools
import json
import os
import platform
import re
import resource
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent.parent / "fixtures/programs"
PERF_EVENTS, PTRACE, IOCTL = {"x86_64": (298, 101, 16),
                              "aarch64": (241, 117, 29)}[platform.machine()]
NOBODY = 65534


def setUpModule():
    global BIN
    folder = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(folder.cleanup)
    BIN = Path(folder.name)
    BIN.chmod(0o755)
    shutil.copy(COMMANDS / "flamekit", BIN)
    for command in (["gcc", "-O2", "-g", "-pthread", PROGRAMS / "timed.c", "-o", BIN / "timed"],
                    ["gcc", "-O2", "-g", "-pthread", "-static", PROGRAMS / "holders.c", "-o",
                     BIN / "holders"],
                    ["gcc", "-O2", "-g", PROGRAMS / "changed.c", "-o", BIN / "changed"],
                    ["g++", "-O2", "-pthread", PROGRAMS / "troubles.cpp", "-o", BIN / "in-c++"],
                    ["rustc", "-O", PROGRAMS / "troubles.rs", "-o", BIN / "in-rust"]):
        subprocess.run(command, check=True)


def refuse(calls):
    """Has the kernel answer these system calls with EPERM, as a container's filter does."""
    load_number, jump_if_equal, give = 0x20, 0x15, 0x06
    steps = [(load_number, 0, 0, 0)]
    for call in calls:
        steps += [(jump_if_equal, 0, 1, call), (give, 0, 0, 0x50001)]
    steps.append((give, 0, 0, 0x7fff0000))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    prctl, word = ctypes.CDLL(None).prctl, ctypes.c_ulong
    no_new_privileges, set_seccomp = 38, 22
    assert prctl(no_new_privileges, word(1), word(0), word(0), word(0)) == 0
    assert prctl(set_seccomp, word(2), struct.pack("HP", len(steps), ctypes.addressof(code))) == 0


def state_of(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return "Z"


def sampled(test):
    """For a test of shares. A busy machine can keep the recorder from a short phase altogether, so
    such a test has a second try."""
    @functools.wraps(test)
    def twice(self):
        try:
            test(self)
        except AssertionError as error:
            print(f"\n{self.id()} is tried again after: {error}", file=sys.stderr)
            self.doCleanups()
            self.setUp()
            test(self)
    return twice


class Ordinary(unittest.TestCase):
    is_ordinary, refused = True, []

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.folder.chmod(0o777)

    def start(self, *command, refused=()):
        def confine():
            if self.is_ordinary and os.getuid() == 0:
                os.setgid(NOBODY)
                os.setuid(NOBODY)
            refuse([*self.refused, *refused])

        process = subprocess.Popen(
            command, cwd=self.folder, env={"PATH": f"{BIN}:/usr/bin:/bin"}, preexec_fn=confine,
            text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def record(self, *arguments, status=0, refused=()):
        process = self.start("flamekit", "record", "--keep", "kept", *arguments, refused=refused)
        self.printed, self.said = process.communicate()
        self.assertEqual(process.returncode, status, self.printed + self.said)

    def read(self, *command):
        return subprocess.check_output([COMMANDS / command[0], *command[1:], "-q", "kept"],
                                       cwd=self.folder, text=True)

    def seconds(self, pattern="", *options):
        """Of the stacks that match."""
        stacks = [line.rsplit(" ", 1) for line in self.read("stackcollapse", *options).splitlines()]
        return sum(int(count) for stack, count in stacks if re.search(pattern, stack)) / 1e9

    def assert_holds(self, expected, metric="resident", delta=16):
        """MiB, by a pattern for the stacks."""
        for pattern, size in expected.items():
            found = self.seconds(pattern, "--metric", metric) * 1e9 / 2**20
            self.assertAlmostEqual(found, size, delta=delta, msg=f"{pattern}\n{self.said}")

    def until(self, condition):
        for _ in range(2000):
            if condition():
                return
            time.sleep(0.01)
        self.fail("it never came about")

    @sampled
    def test_lines(self):
        self.record("--frequency", "997", "timed", "descend")
        lines = json.loads(self.read("flamekit", "top", "--lines", "--json"))
        text = (PROGRAMS / "timed.c").read_text().splitlines()
        for row, (mark, share) in zip(lines["lines"], [("the rest", 0.75), ("a quarter", 0.25)]):
            self.assertIn(mark, text[row["line"] - 1])
            self.assertAlmostEqual(row["self"] / lines["total"], share, delta=0.15)
        self.assertEqual(self.seconds("", "--metric", "cpu-clock"), lines["total"] / 1e9)

    @sampled
    def test_waits(self):
        self.record("--wall", "timed", "wait", "300")
        kinds = dict(compute="", await_turn="lock", await_answer="pipe", await_child="child")
        times = dict(line.split() for line in self.printed.splitlines())
        for name, kind in kinds.items():
            found = self.seconds(f"main;.*{name}.*{kind}", "--since", "0")
            self.assertAlmostEqual(found / float(times[name]), 1, delta=0.15, msg=name)
        self.assertRegex(self.said, r"(?s)main thread.*lock +await_turn.* lock +300 +timed +idle\n")
        self.assertEqual(self.said.count("idle"), 1)

    def test_a_wait_that_began_before(self):
        if Path("/proc/sys/kernel/yama").exists() and (self.is_ordinary or os.getuid()):
            self.skipTest("Yama may forbid attaching")
        sleeper = self.start("sleep", "60")
        self.until(lambda: state_of(sleeper.pid) == "S")
        self.record("--off-cpu", "--pid", str(sleeper.pid), "--duration", "300ms")
        self.assertGreater(self.seconds(r"nanosleep.*\[wait:sleep\]$"), 0.25)
        self.assertEqual(json.loads(self.read("flamekit", "top", "--json"))["metric"], "off-cpu")
        self.assertIsNone(sleeper.poll())

    def test_a_blocked_write_is_whole(self):
        self.record("timed", "write")
        self.assertIn("--wall shows where", self.said)
        self.record("--wall", "timed", "write")
        self.assertGreater(self.seconds("write_all.*pipe"), 0.5)

    @sampled
    def test_a_busy_machine_is_not_taken_for_a_wait(self):
        one = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
        for _ in range(2):
            self.start(*one, "sh", "-c", "while :; do :; done")
        self.record(*one, "changed", "same")
        self.assertIn("the machine was busy", self.said)

    def test_time_in_the_kernel_counts(self):
        self.record("timed", "kernel")
        self.assertAlmostEqual(self.seconds(), 1, delta=0.1)
        self.assertEqual("--engine ptrace to see which code" in self.said,
                         self.seconds(r"\[kernel:unsampled\]$") > 0.2, self.said)
        self.assertNotIn("no debug information", self.said)

    @sampled
    def test_deep_stacks(self):
        depth = 5000 if self.refused else 200
        self.record("timed", "descend", str(depth))
        self.assertGreater(self.seconds(f"main;(descend[^;]*;){{{depth + 1}}}compute"), 0.9)

    @sampled
    def test_release_builds(self):
        for program in "in-c++", "in-rust":
            self.record("--top", "1", program)
            self.assertRegex(self.said, "%  .*score_orders")
            self.assertIn("no debug information", self.said)
            sampled = self.seconds() - self.seconds(r"unsampled\]$")
            whole = self.seconds("^[^;]*;(_start|_*clone3?|thread_start);")
            self.assertGreater(whole / sampled, 0.98)
            self.record("--off-cpu", program)
            self.assertRegex(self.said, "lock .*update_stock")

    @sampled
    def test_a_script_and_its_programs(self):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        script = "cp $0 gone; ./gone descend & sleep 0.5; rm gone; timed kernel; wait"
        self.record("sh", "-c", script, str(BIN / "timed"))
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.assertLess(self.seconds(), sum(after[:2]) - sum(before[:2]))
        self.assertAlmostEqual(self.seconds(), 2, delta=0.2)
        self.assertRegex(self.said, r"% +1 +gone\n")
        self.assertGreater(self.seconds("two_loops", "--only-process", "gone"), 0.5)
        self.assertEqual(self.seconds("two_loops", "--only-process", "timed"), 0)

    def test_job_control_and_being_killed(self):
        recorder = self.start("flamekit", "record", "sh", "-c",
                              "echo $$; while [ ! -e stop ]; do :; done; echo ended")
        pid = int(recorder.stdout.readline())
        self.addCleanup((self.folder / "stop").touch)
        for _ in range(5):
            os.kill(pid, signal.SIGSTOP)
            self.until(lambda: state_of(pid) == "T")
            os.kill(pid, signal.SIGCONT)
            self.until(lambda: state_of(pid) == "R")
        recorder.kill()
        recorder.wait()
        (self.folder / "stop").touch()
        self.assertEqual(recorder.stdout.read(), "ended\n")

    @sampled
    def test_memory_at_the_peak_and_at_the_end(self):
        held = {"have_it_read": 64, "populate": 64, "scatter": 64, "churn|only_read": 0}
        for refused in [], [IOCTL]:  # as before Linux 6.7, which cannot skip a terabyte
            self.record("--memory", "holders", "phases", refused=refused)
            self.assert_holds({**held, "keep": 128})
            self.assert_holds({"keep": 0, "": 193}, "resident-at-exit")
            self.assert_holds({"": 321}, delta=2)
        self.assertRegex(self.said, "add up to 32. MiB at the peak, and the kernel's figure is 32.")
        peak = json.loads(self.read("flamekit", "info", "--json"))["counters"][0]["peak"]
        self.assertEqual(peak, json.loads(self.read("flamekit", "top", "--json"))["total"])

    @sampled
    def test_memory_is_not_charged_to_what_faults_most(self):
        self.record("--memory", "holders", "threads")
        self.assert_holds({"overwrite": 128}, delta=32)
        line = json.loads(self.read("flamekit", "top", "--lines", "--json"))["lines"][0]["line"]
        self.assertIn("the line", (PROGRAMS / "holders.c").read_text().splitlines()[line - 1])

    @sampled
    def test_shared_memory_counts_once(self):
        self.record("--memory", "sh", "-c", "holders forks; true")
        self.assert_holds({"keep": 128, "overwrite": 64, "": 195})
        self.record("--memory", "holders", "shared")
        self.assert_holds({r"\[mapped files\];\[file:table.bin\]": 32, "overwrite": 64})

    @sampled
    def test_memory_of_a_program_that_is_killed(self):
        self.record("--memory", "holders", "killed", status=137)
        self.assert_holds({"keep": 128}, delta=24)

    @sampled
    def test_a_leak_in_a_running_service(self):
        if Path("/proc/sys/kernel/yama").exists() and (self.is_ordinary or os.getuid()):
            self.skipTest("Yama may forbid attaching")
        service = self.start("holders", "serve")
        service.stdout.readline()
        self.record("--memory", "--pid", str(service.pid), "--duration", "1.5")
        whole, before, leak = (self.seconds(pattern, "--metric", "resident-at-exit")
                               for pattern in ("", "before attach", "remember"))
        self.assertGreater(before * 1e9, 32 * 2**20)
        self.assertGreater(leak, 0.6 * (whole - before))
        self.assertIsNone(service.poll())

    def test_what_to_allow(self):
        self.record("echo", "ran", status=2, refused=[PERF_EVENTS, PTRACE])
        self.assertIn("neither perf events nor ptrace", self.said)
        self.assertEqual(self.printed, "")


class WithoutPerfEvents(Ordinary):
    refused = [PERF_EVENTS]

    def check(self, *arguments):
        process = self.start("flamekit", "check", "--json", *arguments)
        printed, said = process.communicate()
        self.assertTrue(printed, said)
        return process.returncode, json.loads(printed)

    @sampled
    def test_check_names_the_place(self):
        text = (PROGRAMS / "changed.c").read_text().splitlines()
        for change, metric, name in (("slower", "cpu", "check_sums"),
                                     ("sleep", "wall", "await_lock"),
                                     ("memory", "resident", "build_cache")):
            status, report = self.check("--runs", "40", "--keep", change, "--run", "changed",
                                        "same", "--vs", "changed", change)
            self.assertEqual(status, 1, report)
            verdicts = {each["metric"]: each for each in (report, *report["other_metrics"])}
            found = verdicts[metric]["regressions"][0]
            self.assertEqual(found["name"], name)
            self.assertIn(f"/* {change} */", text[found["line"] - 1])
            kept = [sorted(self.folder.glob(f"{change}/{side}-*")) for side in ("before", "after")]
            self.assertIn(name, self.check(*kept[0], "--vs", *kept[1])[1]["summary"])

    @sampled
    def test_check_passes_a_faster_program(self):
        status, report = self.check("--runs", "9", "--run", "changed", "same", "--vs", "changed",
                                    "faster")
        self.assertEqual(status, 0, report)

    def test_check_of_one_memory_run_a_side(self):
        for name, change in ("before", "same"), ("same", "same"), ("larger", "memory"):
            self.record("--memory", "changed", change)
            (self.folder / "kept").rename(self.folder / name)
        self.assertEqual(self.check("before", "--vs", "same")[0], 0)
        self.assertRegex(self.check("before", "--vs", "larger")[1]["summary"],
                         "^Regression: peak memory grew.* held by build_cache")


@unittest.skipIf(os.getuid(), "this is not root")
class Root(Ordinary):
    is_ordinary = False


if __name__ == "__main__":
    COMMANDS = Path(sys.argv.pop(1)).resolve()
    unittest.main()
