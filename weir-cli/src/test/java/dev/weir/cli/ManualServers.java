package dev.weir.cli;

import dev.weir.kafka.fixture.KafkaBroker;
import dev.weir.notify.fixture.WebhookReceiver;
import dev.weir.s3.fixture.S3Server;
import dev.weir.testkit.PostgresServer;
import java.net.InetAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.subethamail.smtp.auth.EasyAuthenticationHandlerFactory;
import org.subethamail.smtp.server.SMTPServer;

/** The servers that stand in for those that the manual names. The slow ones start when named. */
final class ManualServers implements AutoCloseable {
  private static final Pattern VARIABLE = Pattern.compile("%([A-Z0-9_]+)%");

  final WebhookReceiver webhook = new WebhookReceiver();
  private final SMTPServer smtp =
      SMTPServer.port(0)
          .bindAddress(InetAddress.getLoopbackAddress())
          .hostName("localhost")
          .authenticationHandlerFactory(
              new EasyAuthenticationHandlerFactory((user, password, context) -> {}))
          .messageHandler((context, from, to, data) -> {})
          .build();
  private PostgresServer.Database postgres;

  ManualServers() {
    smtp.start();
  }

  /** Fills in each {@code %NAME%}. A server's value is its host and port. */
  String expand(String text) {
    return VARIABLE.matcher(text).replaceAll(name -> Matcher.quoteReplacement(of(name.group(1))));
  }

  private String of(String name) {
    return switch (name) {
      case "REPOSITORY" -> ManualPage.ROOT.toString();
      case "CLASSPATH" -> System.getProperty("java.class.path");
      case "SPARK" -> System.getProperty("weir.manual.spark");
      case "HTTP" -> URI.create(webhook.url()).getAuthority();
      case "SMTP" -> "127.0.0.1:" + smtp.getPortAllocated();
      case "POSTGRES" -> "127.0.0.1:" + postgres().port();
      case "POSTGRES_PASSWORD" -> PostgresServer.PASSWORD;
      case "S3" -> URI.create(S3Server.ENDPOINT).getAuthority();
      case "S3_KEY" -> S3Server.KEY;
      case "S3_SECRET" -> S3Server.SECRET;
      case "NEW_BUCKET" -> S3Server.newBucket();
      case "KAFKA" -> KafkaBroker.get().servers;
      case "KAFKA_SCRAM" -> brokerWithLogin();
      case "KAFKA_KEYS" -> KafkaBroker.get().keys.toString();
      case "KAFKA_PASSWORD" -> KafkaBroker.PASSWORD;
      default -> throw new AssertionError("Unknown variable " + name);
    };
  }

  private static String brokerWithLogin() {
    ScramCredentialInfo mechanism = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
    KafkaBroker.await(
        KafkaBroker.get()
            .admin
            .alterUserScramCredentials(
                List.of(new UserScramCredentialUpsertion("weir", mechanism, KafkaBroker.PASSWORD)))
            .all());
    return KafkaBroker.get().secureServers;
  }

  private PostgresServer.Database postgres() {
    if (postgres == null) {
      postgres = PostgresServer.newDatabase();
    }
    return postgres;
  }

  void execute(String database, List<String> statements) {
    if (!postgres().column("select datname from pg_database").contains(database)) {
      postgres().execute("create database " + database);
    }
    new PostgresServer.Database(postgres().port(), database)
        .execute(statements.stream().map(this::expand).toArray(String[]::new));
  }

  void send(String topic, List<String> messages) {
    KafkaBroker.get().newTopic(topic, 1, Map.of()).send(messages.toArray(String[]::new));
  }

  @Override
  public void close() {
    webhook.close();
    smtp.stop();
  }
}
