# Settings for openapi-generator.
generatorName: kotlin
library: jvm-okhttp4
additionalProperties:
  packageName: gamenight
  serializationLibrary: kotlinx_serialization
  # Each union becomes a sealed interface.
  generateOneOfAnyOfWrappers: true
  enumPropertyNaming: UPPERCASE
typeMappings:
  number: kotlin.Double
  AnyType: JsonElement
  object: JsonElement
importMappings:
  JsonElement: kotlinx.serialization.json.JsonElement
globalProperties:
  apiDocs: false
  apiTests: false
  modelDocs: false
  modelTests: false
