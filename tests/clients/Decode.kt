// Reads what sockets sent, one message a line, and prints the class of each.

import gamenight.infrastructure.Serializer
import gamenight.models.ServerMessage

fun main() {
    val json = Serializer.kotlinxSerializationJson
    for (line in generateSequence(::readLine)) {
        val message = json.decodeFromString<ServerMessage>(line)
        println(((message as? ServerMessage.UpdateWrapper)?.value ?: message).javaClass.name)
    }
}
