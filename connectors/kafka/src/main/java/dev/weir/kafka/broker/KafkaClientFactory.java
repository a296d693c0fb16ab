package dev.weir.kafka.broker;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.settings.Settings;
import dev.weir.core.sql.Sql;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Creates Kafka's clients for a topic, and describes their failures without secrets. */
record KafkaClientFactory(KafkaTopic topic, Settings project) {
  private static final int HELD_BYTES = 16 << 20;
  private static final int USUAL_FETCH = 1 << 20;
  private static final int LEAST_FETCH = 16 << 10;

  Admin admin() {
    return Admin.create(settings(Map.of()));
  }

  /** Creates a consumer. It holds one fetch for each partition, so many get smaller fetches. */
  KafkaConsumer<byte[], byte[]> consumer(int partitions) {
    int fetch = Math.max(LEAST_FETCH, Math.min(USUAL_FETCH, HELD_BYTES / partitions));
    Map<String, Object> own = new HashMap<>();
    own.put("enable.auto.commit", "false");
    own.put("auto.offset.reset", "none");
    own.put("isolation.level", "read_committed");
    own.put("allow.auto.create.topics", "false");
    // Weir fetches only what is known to be there, and a waiting fetch holds up the next.
    own.put("fetch.max.wait.ms", "10");
    own.put("max.partition.fetch.bytes", String.valueOf(fetch));
    own.put("max.poll.records", "100000");
    own.put("receive.buffer.bytes", "-1");
    return new KafkaConsumer<>(
        settings(own), new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  private Map<String, Object> settings(Map<String, Object> own) {
    Map<String, Object> all = new HashMap<>(own);
    all.put("bootstrap.servers", resolve(topic.servers()));
    all.put("client.id", "weir");
    all.put("request.timeout.ms", String.valueOf(topic.timeout().toMillis()));
    all.put("default.api.timeout.ms", String.valueOf(topic.timeout().toMillis()));
    all.put("enable.metrics.push", "false");
    all.put("metric.reporters", "");
    for (Node.Entry property : topic.properties()) {
      String key = property.name();
      String value = resolve(property.value().oneOrMore());
      all.put(key, key.endsWith(".location") ? project.root().resolve(value).toString() : value);
    }
    return all;
  }

  private String resolve(List<Node> values) {
    return Lists.join(
        ",", values, value -> value.isNull() ? "" : project.environment().resolve(value));
  }

  WeirException failure(Throwable thrown) {
    Throwable root = thrown;
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof WeirException known) {
        return known;
      }
      root = cause;
      if (cause instanceof AuthenticationException || cause instanceof TimeoutException) {
        break;
      }
    }
    String where = "Kafka at " + Names.list(topic.servers());
    if (root instanceof TimeoutException) {
      return WeirException.couldNotRun(
          "%s did not answer within %s. See that it is up, and that 'servers' and any"
              + " security.protocol under 'properties' are right.",
          where, Plural.of(topic.timeout()));
    }
    if (root instanceof UnknownTopicOrPartitionException) {
      return WeirException.couldNotRun(
          "%s has no topic '%s', and Weir creates none. Create it, or correct 'topic'."
              .formatted(where, topic.name()));
    }
    String said = withoutSecrets(root);
    if (root instanceof AuthenticationException || root instanceof AuthorizationException) {
      return WeirException.couldNotRun(
          "%s refused access: %s. Correct the settings under 'properties', or allow Describe and"
              + " Read on the topic.",
          where, said);
    }
    // A host that cannot be found may be an outage of DNS.
    boolean isWrong =
        (root instanceof ConfigException && !said.contains("resolvable")) || isJaasError(root);
    return isWrong
        ? topic.servers().get(0).error("Kafka's client refuses its settings: " + said + ".")
        : WeirException.couldNotRun(
            "Cannot read " + topic.name() + " from " + where + ": " + said + ".");
  }

  private static boolean isJaasError(Throwable cause) {
    return Arrays.stream(cause.getStackTrace())
        .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"));
  }

  private String withoutSecrets(Throwable cause) {
    if (isJaasError(cause)) {
      // The JAAS parser quotes the piece at which it stopped, which may be half a password.
      return "sasl.jaas.config must be a login module, its options in double quotes, and a final"
          + " ';'";
    }
    String message =
        cause instanceof KafkaException ? String.valueOf(cause.getMessage()) : cause.toString();
    if (cause.getCause() != null) {
      message += " (" + cause.getCause().getMessage() + ")";
    }
    for (Node setting :
        Sql.concat(topic.servers(), Lists.map(topic.properties(), Node.Entry::value))) {
      message = project.environment().hide(setting, message);
    }
    return message.replaceFirst("\\.$", "");
  }
}
