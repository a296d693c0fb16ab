package dev.weir.notify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.ProjectFolder;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.InetAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.subethamail.smtp.RejectException;
import org.subethamail.smtp.auth.EasyAuthenticationHandlerFactory;
import org.subethamail.smtp.auth.LoginFailedException;
import org.subethamail.smtp.helper.SimpleMessageListener;
import org.subethamail.smtp.server.SMTPServer;

class MailTest extends NotifyFixture {
  private final List<byte[]> mails = new CopyOnWriteArrayList<>();
  private final AtomicInteger refusals = new AtomicInteger();
  private final SMTPServer server =
      SMTPServer.port(0)
          .bindAddress(InetAddress.getLoopbackAddress())
          .hostName("localhost")
          .authenticationHandlerFactory(
              new EasyAuthenticationHandlerFactory(
                  (user, password, context) -> {
                    if (!password.equals("s3cret")) {
                      throw new LoginFailedException();
                    }
                  }))
          .messageHandler(
              (context, from, to, data) -> {
                if (refusals.getAndDecrement() > 0) {
                  throw new RejectException(451, "Try later");
                }
                mails.add(data);
              })
          .build();

  @BeforeEach
  void start() {
    server.start();
    project.contract(
        "orders",
        "owner: \"Jürgen\\r\\nBcc: x@example.com\\r\\n.\\r\\n\"\n" + ProjectFolder.ORDERS);
    project.orders(1, "1,-7654321");
  }

  @AfterEach
  void stop() {
    server.stop();
  }

  private void notify(String options) {
    project.write(
        "weir.yml",
        "notify: {email: 'Büro <team@example.com>', from: weir@example.com, smtp: '127.0.0.1:"
            + server.getPortAllocated()
            + "', "
            + options
            + "}");
  }

  @Test
  void aMailSaysWhatFailedAndKeepsNamesAsText() throws Exception {
    notify("");
    refusals.set(1);
    assertThat(project.run(1).err()).isEmpty();
    assertThat(mails).hasSize(1);
    MimeMessage mail =
        new MimeMessage(
            Session.getInstance(new Properties()), new ByteArrayInputStream(mails.get(0)));
    assertThat(mail.getSubject()).startsWith("[Weir] ").endsWith(": orders is blocked");
    assertThat(mail.getHeader("To")).containsExactly("=?UTF-8?Q?B=C3=BCro?= <team@example.com>");
    assertThat(mail.getHeader("Bcc")).isNull();
    assertThat((String) mail.getContent())
        .contains(
            "Owner: Jürgen\\r\\nBcc:",
            "amount_between failed: 1 of 1 row",
            " skip 1",
            "Nothing has been published yet.")
        .doesNotContain("7654321");
  }

  @Test
  void waitsForTlsAndTheRightPassword() {
    notify("tls: starttls");
    project.run(1).says("does not offer STARTTLS");
    notify("user: weir, password: '${env:P}'");
    new NotifyingProject(project.root(), Map.of("P", "wrong"))
        .run()
        .exits(1)
        .says("refused the user or the password");
    assertThat(mails).isEmpty();
    new NotifyingProject(project.root(), Map.of("P", "s3cret")).run().exits(1);
    assertThat(mails).hasSize(1);
  }

  @Test
  void aMailboxThatIsGoneKeepsTheMailFromNobodyElse() {
    List<String> reached = new CopyOnWriteArrayList<>();
    SMTPServer picky =
        SMTPServer.port(0)
            .bindAddress(InetAddress.getLoopbackAddress())
            .hostName("localhost")
            .simpleMessageListener(
                new SimpleMessageListener() {
                  @Override
                  public boolean accept(String from, String to) {
                    return !to.startsWith("gone");
                  }

                  @Override
                  public void deliver(String from, String to, InputStream data) {
                    reached.add(to);
                  }
                })
            .build();
    picky.start();
    try {
      project.write(
          "weir.yml",
          "notify: {email: [gone@example.com, team@büro.example], from: weir@example.com, smtp:"
              + " '127.0.0.1:"
              + picky.getPortAllocated()
              + "'}");
      project.run(1).says("refused 1 recipient");
      assertThat(project.run(1).err()).isEmpty();
      assertThat(reached).containsExactly("team@xn--bro-hoa.example");
    } finally {
      picky.stop();
    }
  }

  @Test
  void overTlsItTrustsOnlyTheRightCertificate() throws Exception {
    Path file = project.root().resolve("keys.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=test",
                "-ext",
                "san=dns:localhost",
                "-storepass",
                "secret",
                "-keystore",
                file.toString())
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), "secret".toCharArray());
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, "secret".toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext own = SSLContext.getInstance("TLS");
    own.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    SSLContext usual = SSLContext.getDefault();

    for (String tls : List.of("starttls", "implicit")) {
      SMTPServer.Builder builder =
          SMTPServer.port(0)
              .bindAddress(InetAddress.getLoopbackAddress())
              .hostName("localhost")
              .messageHandler((context, from, to, data) -> mails.add(data));
      SMTPServer secure =
          (tls.equals("implicit")
                  ? builder.serverSocketFactory(own)
                  : builder.requireTLS().startTlsSocketFactory(own, false))
              .build();
      secure.start();
      String settings =
          "notify: {email: %s@example.com, from: weir@example.com, retries: 0, tls: %s, smtp: 'HOST:%d'}"
              .formatted(tls, tls, secure.getPortAllocated());
      try {
        mails.clear();
        project.write("weir.yml", settings.replace("HOST", "localhost"));
        project.run(1).says("TLS failed");
        SSLContext.setDefault(own);
        project.write("weir.yml", settings.replace("HOST", "127.0.0.1"));
        project.run(1).says("TLS failed");
        assertThat(mails).isEmpty();
        project.write("weir.yml", settings.replace("HOST", "localhost"));
        assertThat(project.run(1).err()).isEmpty();
        assertThat(mails).hasSize(1);
      } finally {
        SSLContext.setDefault(usual);
        secure.stop();
      }
    }
  }
}
