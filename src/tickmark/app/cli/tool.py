from typing import Annotated

import typer

from tickmark.app.cli._options import AsOfDay, Demo, Json, opened

commands = typer.Typer()


@commands.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def tool(
    typed: typer.Context,
    name: Annotated[str | None, typer.Argument(help="Leave it out to list the tools.")] = None,
    json: Json = False,
    demo: Demo = False,
    as_of: AsOfDay = None,
) -> None:
    """Run a tool: tickmark tool get_quote --symbol NVDA."""
    import asyncio
    from json import dumps

    from tickmark.agent.commands import arguments_from
    from tickmark.app.cli._output import out, show
    from tickmark.app.tool_routes import reply_json
    from tickmark.features.registry import catalogue

    tools = catalogue()
    if name is None and json:
        print(dumps([each.name for each in tools]))
    elif name is None:
        for each in tools:
            out.print(f"{each.name}({', '.join(each.arguments.model_fields)})\n    {each.description}")
    else:
        arguments = arguments_from(tools[name], typed.args)
        with opened(demo, as_of) as ctx:
            result = asyncio.run(tools.call(ctx, name, arguments))
        if json:
            print(reply_json(ctx, result))
        else:
            show(ctx.ledger.add(result))
