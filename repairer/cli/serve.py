"""`repair serve`."""

import shlex

import click

from repairer.llm.vllm import DEFAULT_MODEL, become_vllm, require_vllm, vllm_command


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[MODEL] [VLLM_OPTIONS]...")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
@click.option("--speculation/--no-speculation", default=True, help="N-gram speculation (on).")
@click.option("--dry-run", is_flag=True, help="Print vLLM's command line and stop.")
def serve(
    arguments: tuple[str, ...], host: str, port: int, speculation: bool, dry_run: bool
) -> None:
    """Start vLLM, set up for repairs.

    MODEL is Qwen2.5-Coder-7B-Instruct unless you name another. Other options go to vLLM.
    """
    named = bool(arguments) and not arguments[0].startswith("-")
    model, extra = (arguments[0], arguments[1:]) if named else (DEFAULT_MODEL, arguments)
    command = vllm_command(model, host=host, port=port, speculation=speculation, extra=extra)
    if dry_run:
        click.echo(shlex.join(command))
        return
    require_vllm()
    address = f"[{host}]" if ":" in host else host
    click.echo(f"Once it is ready, repair with --base-url http://{address}:{port}/v1", err=True)
    become_vllm(command)
