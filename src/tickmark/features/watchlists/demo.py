from tickmark.agent.context import Context
from tickmark.features.watchlists import service


def seed(ctx: Context) -> None:
    for name, symbols in {
        service.DEFAULT: ("HALO", "QUIL", "TERN", "WICK", "INDX"),
        "Income": ("BRAM", "KILN"),
    }.items():
        for symbol in symbols:
            service.add(ctx, f"{symbol}.DEMO", name)
