from queueconf.cli.main import main

main(prog_name="queueconf")
