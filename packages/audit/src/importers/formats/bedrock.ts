import { tokens, usageFromParts } from "@warmline/request"
import { withoutArn } from "../exchange.ts"
import type { Importer } from "../importer.ts"
import { fieldsOf, textOf } from "../values.ts"

/** Amazon Bedrock's model invocation logs. Their bodies are Converse's or the model's own, and large ones are left out. */
export const bedrockInvocations: Importer = {
  name: "Bedrock invocation log",
  recognises: ({ schemaType }) => schemaType === "ModelInvocationLog",
  createReader: (sink) => ({
    read(entry, source) {
      const input = fieldsOf(entry.input)
      const output = fieldsOf(entry.output)
      const modelId = textOf(entry.modelId) ?? ""
      if (modelId.includes("embed")) return
      const usage = usageFromParts({
        input: tokens(input.inputTokenCount),
        read: tokens(input.cacheReadInputTokenCount),
        written: tokens(input.cacheWriteInputTokenCount),
        output: tokens(output.outputTokenCount),
      })
      // An application's own profile does not say which model it stands for, but the response may.
      const answering = textOf(fieldsOf(output.outputBodyJson).model)
      const model = (modelId.includes(":application-inference-profile/") && answering) || withoutArn(modelId)
      // Without the response, nothing tells the request's wire format.
      const isChat = fieldsOf(input.inputBodyJson).messages !== undefined && Boolean(output.outputBodyJson)
      sink.addExchange(
        {
          request: isChat ? input.inputBodyJson : undefined,
          response: output.outputBodyJson,
          time: entry.timestamp,
          model,
          counted: { provider: "bedrock", outcome: { id: textOf(entry.requestId), usage } },
        },
        source,
      )
    },
  }),
}
