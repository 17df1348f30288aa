import json


def test_explain_gives_the_chain_and_the_inputs(run):
    text = run("explain good.xml bi maximum-applications")
    assert text.exit_code == 0
    assert text.stdout.startswith("root.bi maximum-applications = 4000")
    assert "root.bi capacity = 40" in text.stdout
    document = json.loads(run("explain good.xml root.bi capacity --json").stdout)
    assert document["value"] == 40
    assert [(each["standing"], each["line"]) for each in document["chain"]] == [("wins", 4), ("loses", None)]
