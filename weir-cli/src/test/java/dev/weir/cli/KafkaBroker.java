package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import dev.weir.core.sql.Sql;
import dev.weir.pipeline.fixture.Waiting;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Time;

/** A real broker on loopback, in a process of its own so that it can be killed. Tests share it. */
final class KafkaBroker {
  static final String PASSWORD = "s3cret-of-the-reader";

  private static KafkaBroker shared;

  private final Scratch scratch = Scratch.temporary();
  private final Path settings = scratch.newFile("server.properties");
  private final Path log = scratch.newFile("broker.log");
  private final AtomicInteger topics = new AtomicInteger();
  final Path data = scratch.newFile("data");
  final Path keys = scratch.newFile("keys.p12");
  final String servers = "127.0.0.1:" + freePort();
  final String secureServers = "127.0.0.1:" + freePort();
  final Admin admin;
  private final KafkaProducer<byte[], byte[]> producer;
  private Process process;

  static synchronized KafkaBroker get() {
    if (shared == null) {
      try {
        shared = new KafkaBroker();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return shared;
  }

  private KafkaBroker() throws IOException {
    String controller = "127.0.0.1:" + freePort();
    Process keytool =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/keytool",
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=broker",
                "-ext",
                "san=ip:127.0.0.1",
                "-storepass",
                PASSWORD,
                "-keystore",
                keys.toString())
            .start();
    assertThat(keytool.onExit().join().exitValue()).isZero();
    Files.writeString(
        settings,
        """
        process.roles=broker,controller
        node.id=1
        controller.quorum.voters=1@%1$s
        controller.listener.names=CONTROLLER
        listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL
        listeners=CONTROLLER://%1$s,PLAINTEXT://%2$s,SASL_SSL://%3$s
        log.dirs=%4$s
        ssl.keystore.location=%5$s
        ssl.keystore.password=%6$s
        sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512
        listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
        listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_reader="%6$s";
        auto.create.topics.enable=true
        log.retention.ms=-1
        transaction.state.log.num.partitions=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        broker.session.timeout.ms=3000
        broker.heartbeat.interval.ms=300
        controller.quorum.election.timeout.ms=100
        log.cleaner.backoff.ms=200
        log.cleaner.dedupe.buffer.size=4000000
        """
            .formatted(controller, servers, secureServers, data, keys, PASSWORD));
    admin = Admin.create(Map.of("bootstrap.servers", servers));
    producer = producer(Map.of());
    start();
  }

  static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The broker's process. It ends with its parent, whose end closes its input. */
  public static void main(String[] args) throws IOException {
    Properties properties = new Properties();
    try (InputStream in = Files.newInputStream(Path.of(args[0]))) {
      properties.load(in);
    }
    if (!Files.exists(Path.of(properties.getProperty("log.dirs")))) {
      StorageTool.execute(
          new String[] {"format", "-t", Uuid.randomUuid().toString(), "-c", args[0]}, System.err);
    }
    new KafkaRaftServer(KafkaConfig.fromProps(properties), Time.SYSTEM).startup();
    System.out.println("ready");
    System.in.transferTo(OutputStream.nullOutputStream());
    Runtime.getRuntime().halt(0);
  }

  void start() throws IOException {
    process =
        Java.process(KafkaBroker.class, settings.toString()).redirectError(log.toFile()).start();
    if (process.inputReader().lines().noneMatch("ready"::equals)) {
      throw new AssertionError("The broker did not start:\n" + Files.readString(log));
    }
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  KafkaProducer<byte[], byte[]> producer(Map<String, Object> more) {
    Map<String, Object> all =
        new HashMap<>(
            Map.of(
                "bootstrap.servers", servers, "batch.size", 1 << 18, "max.request.size", 4 << 20));
    // With several in flight, a new partition can lose its first batch (KAFKA-15591).
    all.put("max.in.flight.requests.per.connection", 1);
    all.putAll(more);
    return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
  }

  Stream newTopic(int partitions) {
    return newTopic("topic" + topics.incrementAndGet(), partitions, Map.of());
  }

  Stream newTopic(String name, int partitions, Map<String, String> configs) {
    await(
        admin
            .createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(configs)))
            .all());
    Stream stream = new Stream(name, producer);
    awaitPartitions(stream, partitions);
    return stream;
  }

  void awaitPartitions(Stream stream, int count) {
    Waiting.until(
        () -> {
          try {
            return admin
                    .describeTopics(List.of(stream.name()))
                    .allTopicNames()
                    .get()
                    .get(stream.name())
                    .partitions()
                    .size()
                == count;
          } catch (ExecutionException | InterruptedException notYet) {
            return false;
          }
        });
  }

  static <T> T await(KafkaFuture<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }

  /** A topic, and a producer for it. */
  record Stream(String name, KafkaProducer<byte[], byte[]> producer) {
    /** The start of a contract, with further keys of {@code kafka}. */
    String from(String... more) {
      return "from:\n  kafka: {"
          + String.join(
              ", ",
              Sql.concat(
                  List.of("servers: '" + get().servers + "'", "topic: " + name), List.of(more)))
          + "}\n";
    }

    /** Without keys, to partition 0. Single quotes stand for double ones. */
    void send(String... values) {
      for (String value : values) {
        queue(0, null, value);
      }
      producer.flush();
    }

    void put(String key, String value) {
      queue(0, key, value);
      producer.flush();
    }

    void queue(int partition, String key, String value) {
      queue(new ProducerRecord<>(name, partition, bytes(key), bytes(value)));
    }

    void queue(ProducerRecord<byte[], byte[]> record) {
      var unused = producer.send(record);
    }

    void sendBytes(byte[] key, byte[] value) {
      queue(new ProducerRecord<>(name, 0, key, value));
      producer.flush();
    }

    static byte[] bytes(String text) {
      return text == null ? null : text.replace('\'', '"').getBytes(UTF_8);
    }
  }
}
