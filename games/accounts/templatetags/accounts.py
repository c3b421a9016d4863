from django import template

from games.accounts.access import user_agents

register = template.Library()
register.filter("device_name", user_agents.describe)
