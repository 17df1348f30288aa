"""Text that was pasted from a terminal gets an error that names the mistake."""

import pytest

from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.importing import import_spec

ROLES = '{"roles": [{"name": "ops", "weight": 2.0}]}\n'
QUEUES = "<configuration><property><name>yarn.scheduler.capacity.root.queues</name></property></configuration>\n"


def refusal(text):
    with pytest.raises(InputError) as raised:
        import_spec([InputFile("pasted", text.encode())])
    return str(raised.value)


@pytest.mark.parametrize("prompt", ["$ ", "ann@edge:~$ ", "[root@master ~]# ", "edge% ", "PS C:\\Users\\ann> "])
@pytest.mark.parametrize("output", [ROLES, QUEUES])
def test_output_pasted_with_its_prompt_line(prompt, output):
    assert "starts with a shell prompt" in refusal(f"{prompt}curl -s master:5050/roles\n{output}")


@pytest.mark.parametrize("text", ["all.q\n", "all.q\r\ngpu.q\r\n", "short\nlong\n", "@allhosts\n", "$ qconf -sql\na"])
def test_a_list_of_grid_engines_names(text):
    assert "Bring what qconf -sq QUEUE prints" in refusal(text)


def test_a_comment_that_quotes_a_command_does_not_hide_the_real_mistake():
    assert "line 3" in refusal("# curl ambari/api\nyarn.scheduler.capacity.root.queues=a\nnot a key\n")
