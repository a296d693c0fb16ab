package dev.weir.kafka.broker;

import dev.weir.core.config.Node;
import dev.weir.core.origin.Topic;
import dev.weir.core.settings.Settings;
import dev.weir.kafka.registry.SchemaRegistrySettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Holds the settings under a contract's {@code kafka}.
 *
 * @param properties for Kafka's client, with their variables not yet filled in
 * @param startsLatest whether the first run leaves out what the topic holds already
 * @param hasIntegerKeys whether keys are big-endian numbers of four or eight bytes
 * @param maxMessages the most messages in one delivery
 */
public record KafkaTopic(
    String name,
    List<Node> servers,
    List<Node.Entry> properties,
    @Nullable SchemaRegistrySettings registry,
    boolean startsLatest,
    boolean hasIntegerKeys,
    long maxMessages,
    Duration timeout)
    implements Topic {
  @Override
  public Optional<Name> lineageName(Settings project, String table) {
    String first = servers.get(0).text().split(",", -1)[0].strip();
    return Optional.of(
        new Name(first.matches("[\\w.-]+:[0-9]+") ? "kafka://" + first : null, name));
  }

  public String valueSubject() {
    return name + "-value";
  }

  public String keySubject() {
    return name + "-key";
  }

  @Override
  public Connection open(Settings project) {
    return new KafkaConnection(new KafkaClientFactory(this, project));
  }
}
