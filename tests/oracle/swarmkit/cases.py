"""What SwarmKit is asked. Each has one fault at most, since which of several it reports varies from run to run."""

import random

# queueconf must give SwarmKit's answer.
AGREED = [
    "ssd=3",
    "gpu=UUID1,gpu=UUID2",
    "gpu=b,ssd=3,gpu=a",
    "memory-mb=32768,vcores=32,yarn.io/gpu=4",
    " ssd = 3 ,\tgpu\xa0=\u3000a b ",
    "GPU=a,gpu=a",
    "gpu=0000:3b:00.0,gpu=0000:af:00.0",
    *(f"ssd={number}" for number in ("+3", "007", "0", "-0", "0" * 30 + "5", 2**63 - 1, -3, -(2**63))),
    *(f"ssd={name}" for name in ("1.5", "0x10", "1_0", "1e3", "32G", "٣", "+", "+-3", "1 0", 2**63, -(2**63) - 1)),
    '"gpu=a,b"',
    '"gpu=a""b",ssd=3',
    "ssd=3\r",
    "",
    "\r",
    " ",
    "ssd",
    "a=b=c",
    "a=1;b=2",
    "ssd=3,",
    ",ssd=3",
    "gpu=a,gpu=1",
    "ssd=3,ssd=4",
    "ssd=3,ssd=3",
    "gpu=0,gpu=1",
    "gpu=a\n",
    "gpu=a,\ngpu=b",
    'gpu="a"',
    '"gpu=a',
    '"gpu=a" ',
    'ssd=3, "gpu=a"',
    [],
    ["gpu=a", "gpu=b", "ssd=3"],
    ["gpu=a,b"],
    ['gpu="a"'],
    ["ssd=3\n"],
    ["gpu=a,gpu=b"],
    ["gpu=0", "gpu=1"],
    [""],
]

# SwarmKit takes these, and queueconf refuses them with these words.
STRICTER = [
    ("gpu=a,gpu= a", "gpu=a is given twice"),
    (["gpu=a", "gpu=a"], "gpu=a is given twice"),
    ("gpu={a,b};ssd=3", "Write gpu=a,gpu=b,ssd=3 instead"),
    ("gpu={a}", "Write gpu=a instead"),
    ("gpu={0,1};ssd=3", "Write gpu=2,ssd=3 instead"),
    (["gpu={a, b}", "ssd=3"], "Write gpu=a,gpu=b,ssd=3 instead"),
    ("gpu={a", "old spelling. Write resources as"),
    ("=3", "not a name and a whole number or an id"),
    ("ssd=", "not a name and a whole number or an id"),
    ("ssd=3\u200b", "invisible character U+200B"),
    ("ssd=3\x1f", "invisible character U+001F"),
]

_KINDS = ["gpu", "gpu", "GPU", "ssd", "yarn.io/fpga", "é队", "a b"]
_IDS = ["a", "b", "GPU-5e2f", "0000:3b:00.0", "1.5", "0x1", "٣", str(2**63), "x,y", 'x"y']
_NUMBERS = ["0", "3", "+3", "-3", "-0", "007", str(2**63 - 1), str(-(2**63))]
_NOISE = [*' \t\r\n\v\x1c\x85\xa0\u2003\u2028\u200b\ufeff=,"";{}+-0a', ""]


def generated(count, seed=1):
    """Records and lists of plausible terms, some of them then damaged."""
    rng = random.Random(seed)

    def damaged(text):
        while rng.random() < 0.2:
            at = rng.choice([0, len(text), text.find("=") + 1, rng.randint(0, len(text))])
            text = text[:at] + rng.choice(_NOISE) + text[at + rng.randint(0, 1) :]
        return text

    def field(term):
        return '"' + term.replace('"', '""') + '"' if rng.random() < (0.8 if {*',"'} & {*term} else 0.1) else term

    for _ in range(count):
        values = [rng.choice(rng.choice([_IDS, _IDS, _NUMBERS])) for _ in range(rng.randint(1, 4))]
        terms = [damaged(f"{rng.choice(_KINDS)}={value}") for value in values]
        yield terms if rng.random() < 0.3 else damaged(",".join(map(field, terms)))
