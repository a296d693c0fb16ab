package dev.weir.kafka;

import dev.weir.core.config.Node;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.OriginType;
import dev.weir.kafka.broker.KafkaTopic;
import dev.weir.kafka.registry.SchemaRegistrySettings;
import java.time.Duration;
import java.util.List;

/** Reads a contract's {@code from: kafka}, without loading any of Kafka's classes. */
public final class KafkaOrigin implements OriginType {
  private static final List<String> KEYS =
      List.of(
          "servers",
          "topic",
          "schema_registry",
          "properties",
          "start",
          "integer_keys",
          "max_messages",
          "timeout");

  /** Users may not set these, because loading each message exactly once depends on them. */
  private static final List<String> OWN_PROPERTIES =
      List.of(
          "bootstrap.servers",
          "group.id",
          "group.instance.id",
          "enable.auto.commit",
          "auto.offset.reset",
          "isolation.level",
          "allow.auto.create.topics",
          "key.deserializer",
          "value.deserializer");

  private static final long USUAL_MESSAGES = 500_000;
  private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(10);

  @Override
  public List<Key> keys() {
    return List.of(
        new Key(
            "kafka",
            Value.MAP,
            "The `servers` and the `topic` of a stream, with any `schema_registry`. See"
                + " [streams](streams.md)."));
  }

  @Override
  public Origin configure(Node from) {
    Node kafka = from.require(key());
    if (kafka.kind() != Node.Kind.MAP) {
      throw kafka.expected("a map such as {servers: 'host:9092', topic: clicks}");
    }
    for (Node.Entry entry : kafka.entries()) {
      if (entry.name().contains(".")) {
        Node key = entry.key();
        throw key.error("'" + key + "' is a setting of Kafka's client. Put it under 'properties'.");
      }
    }
    kafka.allowing(KEYS);
    Node topic = kafka.require("topic");
    if (!topic.text().matches("(?!\\.\\.?$)[A-Za-z0-9._-]{1,249}")) {
      throw topic.expected("the name of one topic: letters, digits, '.', '_' and '-'");
    }
    List<Node> servers = kafka.require("servers").oneOrMore();
    servers.forEach(Node::text);
    return new KafkaTopic(
        topic.text(),
        servers,
        kafka.get("properties").map(KafkaOrigin::properties).orElse(List.of()),
        kafka.get("schema_registry").map(SchemaRegistrySettings::read).orElse(null),
        kafka.get("start").filter(KafkaOrigin::isLatest).isPresent(),
        kafka.bool("integer_keys", false),
        kafka.get("max_messages").map(KafkaOrigin::messages).orElse(USUAL_MESSAGES),
        kafka.get("timeout").map(KafkaOrigin::timeout).orElse(USUAL_TIMEOUT));
  }

  private static List<Node.Entry> properties(Node map) {
    for (Node.Entry entry : map.entries()) {
      Node key = entry.key();
      if (OWN_PROPERTIES.contains(key.text())) {
        throw key.error(
            "Weir sets '" + key + "' itself, and keeps offsets in its own catalog. Remove it.");
      }
      entry.value().oneOrMore().forEach(Node::spelling);
    }
    return List.copyOf(map.entries());
  }

  private static boolean isLatest(Node start) {
    return start.oneOf("start", List.of("earliest", "latest")).equals("latest");
  }

  private static long messages(Node most) {
    if (most.count() == 0) {
      throw most.expected("a number from 1 up");
    }
    return most.count();
  }

  private static Duration timeout(Node length) {
    if (length.duration().toSeconds() < 1 || length.duration().toMinutes() > 10) {
      throw length.expected("a length of time from 1s to 10m");
    }
    return length.duration();
  }
}
