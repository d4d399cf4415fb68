"""Products that are narrower than a technology. A project can use Postgres without Supabase, and npm without Bun."""

from collections.abc import Collection
from fnmatch import filter as matching

SERVER = "backend"
WEB_PAGES = "frontend"

# Each key is a word that a skill's name can hold. Its value lists the packages and file names that show it in use.
_SIGNS = {
    SERVER: "express fastify koa hono restify elysia @hapi/* @nestjs/* @adonisjs/* @trpc/server @apollo/server",
    WEB_PAGES: "*.html *.css *.scss *.jsx *.tsx *.vue *.svelte *.astro react vue svelte @angular/*",
    "bun": "bun.lock* bunfig.toml @types/bun bun-types",
    "deno": "deno.json* deno.lock",
    "helm": "chart.yaml",
    "flutter": "flutter*",
    "wordpress": "wp-*.php *wordpress*",
    "expo": "expo expo-*",
    "bats": "*.bats bats",
    "neon": "@neondatabase/*",
    "gitlab": ".gitlab*",
}
# These are in use if a package or a file has the word in its name.
_SELF_NAMED = (
    "supabase firebase planetscale prisma drizzle sqlalchemy nuxt redux pinia shadcn symfony ktor "
    "jest vitest playwright cypress selenium jenkins circleci bitbucket jira"
)
_SIGNS |= {word: f"*{word}*" for word in _SELF_NAMED.split()}
_SIGNS["shadcn"] += " components.json"

PRODUCTS = frozenset(_SIGNS) - {SERVER, WEB_PAGES}


def in_use(names: Collection[str]) -> set[str]:
    """Return the products that these package names and file names show, and SERVER and WEB_PAGES if they show."""
    return {word for word, signs in _SIGNS.items() if any(matching(names, sign) for sign in signs.split())}
