/** The Jinja that every template ends with. It shows the reasoning of replies from position `reasoning_from` on. */
const conversation = `
{%- if tools -%}
  {{- "[tools]" + (tools | tojson) + "[end]" -}}
{%- endif -%}
{%- for message in messages -%}
  {{- "[" + message.role + "]" -}}
  {%- if message.reasoning_content and loop.index0 >= state.reasoning_from -%}
    {{- "[reasoning]" + message.reasoning_content + "[answer]" -}}
  {%- endif -%}
  {{- message.content or "" -}}
  {%- for call in message.tool_calls or [] -%}
    {{- "[call]" + call.function.name + (call.function.arguments | tojson) -}}
  {%- endfor -%}
  {{- "[end]" -}}
{%- endfor -%}
{%- if add_generation_prompt -%}
  {{- "[assistant]" -}}
{%- endif -%}`

const state = `{%- set state = namespace(reasoning_from=0, due="user") -%}`

const afterLastUser = `
{%- for message in messages -%}
  {%- if message.role == "user" -%}
    {%- set state.reasoning_from = loop.index0 -%}
  {%- endif -%}
{%- endfor -%}`

// A tool call and its results are no turn of their own, so after them it is still the assistant's turn.
const alternation = `
{%- for message in messages -%}
  {%- if message.role == "system" -%}
    {%- if not loop.first -%}
      {{- raise_exception("Only the first message may be a system message") -}}
    {%- endif -%}
  {%- elif message.role != "tool" and not message.tool_calls -%}
    {%- if message.role != state.due -%}
      {{- raise_exception("User and assistant roles must alternate") -}}
    {%- endif -%}
    {%- set state.due = "assistant" if message.role == "user" else "user" -%}
  {%- endif -%}
{%- endfor -%}`

/** Chat templates, each with one rule that real models' templates have. */
export const templates = {
  /** Shows everything, in any order. */
  plain: state + conversation,
  /** Shows reasoning only after the last user message, as Qwen3's and GLM's do. */
  recentReasoning: state + afterLastUser + conversation,
  /** Refuses roles that do not alternate, as Mistral's does, and any system message but a first one. */
  alternating: state + alternation + conversation,
} as const

export type TemplateName = keyof typeof templates
