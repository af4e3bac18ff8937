from proofpress.cli.main import main

main(prog_name="proofpress")
