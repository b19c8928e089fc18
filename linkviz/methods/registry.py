"""Every method by its name: the built-in ones, installed plug-ins, and functions in files."""

from dataclasses import replace

from linkviz.methods import custom, dled, ili, learn, linc, linkage_tree, lllc, outside, probe
from linkviz.methods.contract import Method
from linkviz.methods.settings import Settings
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import listing

_BUILT_IN = (
    ili.MODIFIED,
    ili.ORIGINAL,
    probe.PROBING,
    linc.LINC,
    dled.DLED,
    learn.LEARN,
    linkage_tree.TREE,
    lllc.LLLC,
)
METHODS = {method.name: method for method in _BUILT_IN}
FALLBACK = probe.PROBING  # tried as a remedy for every other method
FOR_TRANSFORMS = dled.DLED  # tried where another links nearly every pair of a black box
FOR_FORMULAS = learn.LEARN  # whose result an optimiser can solve
OUTSIDE = outside.OUTSIDE  # stands for whatever program made a result
FOR_OPTIMA = lllc.LLLC  # for strings that come with no fitness function


def method_names() -> list[str]:
    """Those that need no file. Finding the plug-ins reads every installed package's metadata."""
    return list(dict.fromkeys([*METHODS, *custom.plug_ins()]))


def method_named(name: str) -> Method:
    """This runs no code from a file."""
    if method := METHODS.get(name) or custom.method_named(name):
        return method
    raise InputError(
        f"There is no method “{name[:100]}”. There are {listing(method_names(), most=20)}, "
        "and your own as my.py:detect."
    )


def method_of(settings: Settings) -> Method:
    """A document may name a plug-in that is missing. Only its run is refused."""
    if settings.found:
        return replace(OUTSIDE, title=settings.found.title)
    if settings.function:
        return custom.method_of_function(settings.function)
    name = settings.method
    return METHODS.get(name) or custom.method_named(name) or custom.declare(name, {})


def title_of(name: str) -> str:
    """For saved results, whose method may no longer be there."""
    return METHODS[name].title if name in METHODS else custom.title_of(name)


def settings_named(text: str, now: Settings | None = None) -> Settings:
    """The settings of a method as a user names it, with what applies of those `now` in force.

    Naming a function in a file is agreeing to run it.
    """
    name = text.strip()
    name = name.lower() if name.lower() in METHODS else custom.full_name(name)
    method = method_named(name)
    settings = method.adopt(now, method_of(now).unit) if now else Settings(name)
    return replace(settings, agreed=custom.digest_of(name))


def shows_optima(name: str) -> bool:
    """Whether a method's runs belong in the Local optima workspace, and not in Detect."""
    return name.lower() in METHODS and "search" in METHODS[name.lower()].views
