import pytest

from queueconf.core.secrecy import without_secrets
from queueconf.core.secret_text import LEFT_OUT, is_secret, masked

# In pieces, so that no scanner takes this file for a leak.
TOKENS = [
    "AKIA" + "A1" * 8,
    "ghp_" + "a1" * 18,
    "glpat-" + "a1" * 10,
    "xoxb-" + "12" * 10,
    "qct_" + "a1" * 32,
    "hvs." + "a1" * 12,
    ".".join(["eyJ" + "a1" * 8] * 3),
    "$6$" + "salt$" + "a1" * 20,
    "-----BEGIN RSA PRIVATE " + "KEY----- AAAA -----END RSA PRIVATE KEY-----",
]
SECRET_NAMES = (
    "db_pass bindpw dbPass DB_PWD rootpw ldap.bind_pw pass pw2 storepass token apiToken creds passwords.alice"
)
OTHER_NAMES = "bypass passthrough compass tokens_per_second secretariat sort_key auth keytab pass.rate upward"
# The secret is hunter2 in each.
SENTENCES = [
    "postgres://app:hunter2@db:5432/x",
    "redis://:hunter2@cache",
    "jdbc:sqlserver://db;user=a;Password=hunter2",
    "jdbc:oracle:thin:scott/hunter2@db:1521:x",
    "curl -s -u admin:hunter2 https://ambari",
    "beeline --password hunter2 -n a",
    "export PGPASSWORD='hunter2'",
    "The password for the LDAP account is hunter2.",
    "Ambari password hunter2, ask ops",
    '{"api_key": "hunter2"}',
    "<password>hunter2</password>",
    "bindpw: hunter2 (rotate it)",
]
INNOCENT = [
    "The password is required.",
    "password: see the wiki",
    "Password is stored in the vault",
    "password=${db.password}, ftp://a:${pw}@b, pwd={{ pw }}, password=****, password=$PASSWORD",
    "http://rm:8088/ws?user=a@b.example and ssh://git@host:22/x",
    "u:password:root.secret,g:token:root.pass1234,u:%user:secret.team1",
    "yarn.scheduler.capacity.root.secret.acl_submit_applications=alice",
    "secret: the research team's queue",
    "complex_values token=10,license_key=2,[@secret=staff]",
    "jobs pass through root.team12, and the key is root.team12",
]


@pytest.mark.parametrize("name", SECRET_NAMES.split())
def test_a_secret_is_known_by_its_name_unless_it_is_an_amount_or_a_switch(name):
    assert is_secret(name, "swordfish")
    assert is_secret(name, "123456")
    assert not any(is_secret(name, text) for text in ("40", "2.5w", "false", "", "${other}", LEFT_OUT))


@pytest.mark.parametrize("name", OTHER_NAMES.split())
def test_a_name_that_only_resembles_one_is_no_secret(name):
    assert not is_secret(name, "kerberos")


@pytest.mark.parametrize("token", TOKENS)
def test_a_token_is_known_under_any_name(token):
    assert is_secret("note", token)
    assert masked(f"Use {token} here") == f"Use {LEFT_OUT} here"


@pytest.mark.parametrize("sentence", SENTENCES)
def test_only_the_secret_is_masked_and_only_once(sentence):
    assert masked(sentence) == sentence.replace("hunter2", LEFT_OUT) == masked(masked(sentence))


@pytest.mark.parametrize("sentence", INNOCENT)
def test_talk_of_secrets_is_left_alone(sentence):
    assert masked(sentence) == sentence


@pytest.mark.parametrize("parsed", [{"!hunter2": None}, {"!hunter2": "x"}, {"hunter2": None}])
def test_a_password_that_yaml_reads_as_a_mapping_goes_too(parsed):
    assert without_secrets({"db_pass": parsed, "other": parsed}) == {"db_pass": LEFT_OUT, "other": parsed}


def test_a_layer_loses_only_its_secret_values():
    layer = {"db": {"host": "h", "pass": "x"}, "env": [{"name": "DB_PASS", "value": "x"}, "x://a:b@c", "y"]}
    assert without_secrets(layer) == {
        "db": {"host": "h", "pass": LEFT_OUT},
        "env": [{"name": "DB_PASS", "value": LEFT_OUT}, LEFT_OUT, "y"],
    }
