# Made-up responses in the shapes that real servers send, each with what `gen-tasks run` must make of it.
#
# The server solves each task, except where a rule's `when` holds: a `turn` (from 0), a `task` (from 1), so many `times`,
# `after_requests`, within the `first_seconds`, if the request `has` some text, or if it `lacks_header`.
# A rule gives a `status` and an `error` or a whole `body`; or a `message` with its `finish` and `usage`.
# A case's `usage` is added to every response, and its `wrap` surrounds the final reply, which stands for ANSWER.
# `gives` is each rollout's status. With `stops`, the run ends at once and says that. `says` is in a cause or a note.

# The model's own broken output is scored, and is not sampled again.
groq-tool-use-failed:
  rules:
    - when: {turn: 1}
      status: 400
      error: {message: Tool call validation failed., code: tool_use_failed, failed_generation: '{"name":"read_document"}'}
  gives: [malformed]
  requests: 2
groq-broken-call-as-the-first-response:
  rules: [{status: 400, error: {message: Parsing failed., code: output_parse_failed}}]
  gives: [malformed]
gemini-malformed-call:
  rules: [{when: {turn: 1, times: 1}, message: {}, finish: "function_call_filter: MALFORMED_FUNCTION_CALL"}]
  gives: [malformed]
  says: MALFORMED_FUNCTION_CALL
openrouter-native-finish-reason:
  rules: [{body: {choices: [{message: {}, finish_reason: error, native_finish_reason: MALFORMED_FUNCTION_CALL}]}}]
  gives: [malformed]
ollama-broken-call-that-quotes-other-failures:
  rules: [{status: 500, error: "error parsing tool call: raw='invalid api key, rate limit', err=invalid character"}]
  gives: [malformed]
  requests: 1
ollama-broken-xml:
  rules: [{status: 500, error: "XML syntax error on line 3: element <parameter> closed by </function>"}]
  gives: [malformed]
llama-cpp-unparsed-output:
  rules: [{status: 500, error: {code: 500, message: "Failed to parse input at pos 18: <tool_call>{"}}]
  gives: [malformed]
llama-cpp-unexpected-format:
  rules: [{status: 500, error: The model produced output that does not match the expected peg-native format}]
  gives: [malformed]
vllm-broken-channel-header:
  rules: [{status: 500, error: 'unexpected tokens remaining in message header: Some("to=functions.x")'}]
  gives: [malformed]

# A full context is the model's limit.
context-wording-anthropic:
  rules: [{when: {turn: 2}, status: 400, error: "input length and max_tokens exceed context limit: 2900 + 8000 > 10000"}]
  gives: [limit]
context-wording-groq:
  rules: [{when: {turn: 2}, status: 400, error: Please reduce the length of the messages or completion.}]
  gives: [limit]
context-wording-moonshot:
  rules: [{when: {turn: 2}, status: 400, error: "Your request exceeded model token limit: 2500"}]
  gives: [limit]
context-wording-xai:
  rules: [{when: {turn: 2}, status: 400, error: This model's maximum prompt length is 2000 but the request contains 2900 tokens.}]
  gives: [limit]
context-wording-llama-cpp:
  rules: [{when: {turn: 2}, status: 400, error: {message: the request exceeds the available context size, type: exceed_context_size_error}}]
  gives: [limit]
context-wording-sglang:
  rules: [{when: {turn: 2}, status: 400, body: {object: error, message: The input (2900 tokens) is longer than the model's context length (2000 tokens).}}]
  gives: [limit]
context-inside-a-choice:
  rules: [{when: {turn: 2}, body: {choices: [{message: {content: ""}, finish_reason: error, error: {code: 400, message: prompt is too long}}]}}]
  gives: [limit]
context-full-whatever-the-token-limit:
  args: [--max-tokens, 500]
  rules: [{when: {turn: 2}, status: 400, error: "This model's maximum context length is 2000 tokens. However, you requested 0 output tokens and your prompt contains at least 2001 input tokens."}]
  gives: [limit]
  requests: 4

# The account's plan, and our own limit on tokens, are not.
groq-413-rate-limit:
  rules: [{when: {turn: 2}, status: 413, error: {message: "Request too large on tokens per minute (TPM): Limit 3000, Requested 3400.", code: rate_limit_exceeded}}]
  gives: [error]
  requests: 3
openai-429-request-too-large:
  rules: [{when: {turn: 2}, status: 429, error: "Request too large for m on tokens per min (TPM): Limit 3000, Requested 3400."}]
  gives: [error]
  requests: 3
bedrock-throttling-under-400:
  rules: [{when: {turn: 2, times: 1}, status: 400, error: "Too many tokens, please wait before trying again."}]
  gives: [passed]
vllm-max-tokens-reserve:
  args: [--max-tokens, 30000]
  rules: [{when: {turn: 2}, status: 400, error: &reserve "max_tokens is too large: 30000. This model's maximum context length is 32768 tokens and your request has 2900 input tokens."}]
  gives: [error]
vllm-takes-what-fits:
  args: [--max-tokens, 30000]
  rules: [{when: {turn: 2, has: max_tokens}, status: 400, error: *reserve}]
  gives: [passed]
sglang-takes-what-fits:
  args: [--max-tokens, 30000]
  rules: [{when: {has: max_tokens}, status: 400, error: "Requested token count exceeds the model's maximum context length of 32768 tokens. You requested a total of 32900 tokens: 2900 tokens from the input messages and 30000 tokens for the completion."}]
  gives: [passed]
openai-max-tokens:
  args: [--max-tokens, 4000]
  rules: [{when: {has: '"max_tokens"'}, status: 400, error: {message: "Unsupported parameter: max_tokens. Use max_completion_tokens.", param: max_tokens}}]
  gives: [passed]
  requests: 5
  sends: {max_completion_tokens: 4000}
ollama-silent-truncation:
  rules:
    - {when: {turn: 0}, message: &listing {content: "", tool_calls: [{id: abc123XYZ, type: function, function: {name: list_documents, arguments: "{}"}}]}, usage: {prompt_tokens: 4090}}
    - {when: {turn: 1}, message: {content: "What would you like me to do?"}, usage: {prompt_tokens: 3100}}
  gives: [error]
  says: OLLAMA_CONTEXT_LENGTH
a-template-that-drops-earlier-reasoning:
  rules:
    - {when: {turn: 0}, message: {<<: *listing, reasoning_content: Hm.}, usage: {prompt_tokens: 1000, completion_tokens: 900}}
    - {when: {turn: 1}, message: *listing, usage: {prompt_tokens: 1800}}
  gives: [passed]

# Empty and odd responses.
empty-content:
  rules: [{when: {turn: 1, times: 1}, message: {content: ""}, usage: {prompt_tokens: 1000, completion_tokens: 0}}]
  gives: [passed]
  totals: {input_tokens: 5000}
numbers-out-of-range:
  rules: [{body: '{"choices": [{"message": {"content": "{}", "reasoning_details": [1e999, 1000000000000000000000000000000]}}]}'}]
  gives: [malformed]
a-refusal-that-quotes-the-conversation:
  rules: [{when: {turn: 1}, status: 422, body: {detail: [{msg: Extra inputs are not permitted, input: My context window is full}]}}]
  gives: [error]

# Reasoning.
mistral-thinking-replay:
  rules:
    - {when: {has: reasoning_content}, status: 422, body: {message: {detail: [{type: extra_forbidden, msg: Extra inputs are not permitted}]}}}
    - {when: {turn: 0}, message: {<<: *listing, content: [{type: thinking, thinking: [{type: text, text: List them first.}], signature: c2ln}]}}
  gives: [passed]
  sends_back: c2ln
think-block-before-a-call:
  rules:
    - {when: {has: reasoning_content}, status: 422, error: Extra inputs are not permitted}
    - {when: {turn: 0}, message: {<<: *listing, content: <think>List them.</think>}}
  gives: [passed]
  sends_back: <think>List them.</think>
reasoning-harmony:
  wrap: '<|channel|>analysis<|message|>Perhaps {"decision": "clarify"}. No.<|end|><|start|>assistant<|channel|>final<|message|>ANSWER'
  gives: [passed]
reasoning-no-newline:
  wrap: 'Perhaps {"decision": "clarify"}. No.</think>ANSWER'
  gives: [passed]
reasoning-unclosed:
  wrap: <think>It should be ANSWER
  gives: [malformed]
  totals: {lenient_score: -0.5}
answer-only-in-the-reasoning-field:
  rules: [{message: {content: null, reasoning_content: '{"decision": "clarify"}'}}]
  gives: [malformed]
  says: reasoning parser

# Waiting.
gemini-429-retry-delay:
  rules:
    - when: {first_seconds: 55}
      status: 429
      body: [{error: {code: 429, message: This minute's quota is used up., details: [{"@type": type.googleapis.com/google.rpc.RetryInfo, retryDelay: 55s}]}}]
  gives: [passed]
  waits: [55]
retry-after-ms:
  rules: [{when: {first_seconds: 20}, status: 429, headers: {retry-after-ms: "20000", retry-after: "1"}, error: Slow down.}]
  gives: [passed]
  waits: [20]
groq-delay-in-the-message:
  rules: [{when: {times: 1}, status: 429, error: Rate limit reached. Please try again in 1m2.5s.}]
  gives: [passed]
  waits: [62.5]
a-quota-with-no-hint:
  rules: [{when: {first_seconds: 60}, status: 429, error: Slow down.}]
  gives: [passed]
a-quota-with-too-short-a-hint:
  rules: [{when: {first_seconds: 60}, status: 429, headers: {retry-after: "0"}, error: Slow down.}]
  gives: [passed]
a-quota-that-never-ends:
  rules: [{status: 429, error: Slow down.}]
  gives: [error]
gemini-quota-for-the-day:
  rules: [{status: 429, error: {message: Quota exceeded., details: [{violations: [{quotaId: GenerateRequestsPerDayPerProject}]}]}}]
  stops: quota for the day
idle-gateway-504:
  rules: [{when: {turn: 2}, status: 504, body: <html>Gateway Time-out</html>}]
  gives: [error]
  requests: 5
idle-gateway-that-lets-a-stream-through:
  rules:
    - {when: {has: '"stream"'}}
    - {when: {turn: 2}, status: 504, body: <html>Gateway Time-out</html>}
  gives: [passed]
  sends: {stream: true}
a-server-that-refuses-stream-options:
  args: [--stream]
  rules: [{when: {has: stream_options}, status: 422, body: {detail: [{type: extra_forbidden, loc: [body, stream_options]}]}}]
  gives: [passed]
  sends: {stream: true}
openai-refuses-to-stream:
  args: [--stream]
  rules: [{when: {has: '"stream"'}, status: 400, error: {message: Your organization must be verified to stream this model., param: stream}}]
  gives: [passed]

# 402 and 403, once requests have worked.
openrouter-402-in-flight:
  rules: [{when: {after_requests: 3, times: 1}, status: 402, headers: {Retry-After: "1"}, error: {message: Too much is in flight for this balance., code: 402}}]
  gives: [passed]
  waits: [1]
a-402-that-lasts:
  args: [--tasks, 2]
  rules: [{when: {task: 1}, status: 402, error: This request requires more credits.}]
  gives: [error, passed]
a-402-from-the-start:
  rules: [{status: 402, error: Payment required}]
  stops: out of credit
openrouter-403-moderation:
  args: [--tasks, 3]
  rules: [{when: {task: 2}, status: 403, error: {message: The input was flagged., code: 403, metadata: {reasons: [demo], flagged_input: context length}}}]
  gives: [passed, error, passed]
a-403-with-no-reason:
  args: [--tasks, 2]
  rules: [{when: {task: 1}, status: 403, body: Forbidden}]
  gives: [error, passed]
a-403-from-the-start:
  rules: [{status: 403, body: Forbidden}]
  stops: refused the API key
anthropic-credit-400:
  args: [--tasks, 60]
  rules: [{when: {after_requests: 10}, status: 400, error: Your credit balance is too low for this request.}]
  stops: out of credit
  requests: 11

# Cost. A rollout has four requests of 1,000 input tokens.
cached-tokens:
  args: [--input-price, 10, --output-price, 0, --cached-input-price, 1]
  usage: {prompt_tokens_details: {cached_tokens: 900}}
  gives: [passed]
  totals: {cached_tokens: 3600, cost: "0.0076"}
cached-tokens-without-their-price:
  args: [--input-price, 10, --output-price, 0]
  usage: {prompt_cache_hit_tokens: 900}
  gives: [passed]
  totals: {cached_tokens: 3600, cost: "0.04"}
openrouter-byok-cost:
  args: [--tasks, 20, --max-cost, 1, --input-price, 100, --output-price, 100]
  usage: {cost: 0, is_byok: true, cost_details: {upstream_inference_cost: 0.25}}
  gives: [passed]
  totals: {cost: "1.00"}
  requests: 4

# Settings that the user must change.
azure-api-key-header:
  args: [--api-key-header, api-key, --api-key-env, CASE_KEY]
  path: /openai/deployments/demo?api-version=2024-10-21
  rules: [{when: {lacks_header: api-key}, status: 401, error: {message: Access denied., code: "401"}}]
  gives: [passed]
openai-responses-only-model:
  rules: [{status: 404, error: {message: demo-pro is served by v1/responses only., param: model}}]
  stops: use --api responses
openai-tools-need-responses:
  rules: [{when: {has: '"tools"'}, status: 400, error: Function tools with reasoning_effort are not supported for demo-1 in /v1/chat/completions. Use /v1/responses.}]
  stops: use --api responses
a-model-for-the-messages-api:
  rules: [{status: 400, error: This model is available only at /v1/messages.}]
  stops: use --api anthropic
openrouter-provider-error:
  rules: [{status: 400, error: {message: Provider returned error, code: 400, metadata: {raw: '{"error":{"message":"temperature must be 1 with thinking"}}'}}}]
  stops: temperature must be 1 with thinking
