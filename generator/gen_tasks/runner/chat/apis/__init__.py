"""The providers' APIs: how each writes a request and a response."""

from gen_tasks.runner.chat.apis.anthropic_messages import AnthropicMessages
from gen_tasks.runner.chat.apis.base import Api
from gen_tasks.runner.chat.apis.chat_completions import ChatCompletions
from gen_tasks.runner.chat.apis.responses import Responses

APIS: dict[str, Api] = {"chat": ChatCompletions(), "responses": Responses(), "anthropic": AnthropicMessages()}
