package dev.weir.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Json;
import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Sql;
import jakarta.mail.Address;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.IDN;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.jspecify.annotations.Nullable;

/** Sends an alert as plain text through an SMTP server. */
final class EmailSender implements MessageSender {
  private static final Pattern SERVER =
      Pattern.compile("([\\w.-]+|\\[[0-9a-fA-F:]+])(?::([0-9]{1,5}))?");
  private static final int MOST_ITEMS = 200;

  private final Node entry;
  private final Environment environment;
  private final @Nullable Tls tls;

  /** How the connection is protected. */
  enum Tls {
    STARTTLS,
    IMPLICIT,
    NONE
  }

  EmailSender(Node entry, Environment environment) {
    this.entry = entry;
    this.environment = environment;
    this.tls = entry.get("tls").map(node -> node.oneOf("tls", Tls.class)).orElse(null);
    if (entry.has("user") != entry.has("password")) {
      throw entry.error("give both 'user' and 'password', or neither.");
    }
    Predicate<Node> isLiteral = node -> !node.text().contains("${env:");
    Stream.of(entry.require("smtp")).filter(isLiteral).forEach(this::server);
    Sql.concat(entry.require("email").oneOrMore(), List.of(entry.require("from"))).stream()
        .filter(isLiteral)
        .forEach(this::addresses);
  }

  private Matcher server(Node setting) {
    Matcher server = SERVER.matcher(environment.resolve(setting).strip());
    if (!server.matches()
        || (server.group(2) != null && Integer.parseInt(server.group(2)) > 0xFFFF)) {
      throw setting.error("expected a host and its port, such as smtp.example.com:587.");
    }
    return server;
  }

  private List<InternetAddress> addresses(Node setting) {
    try {
      String text = environment.resolve(setting).strip();
      List<InternetAddress> addresses = new ArrayList<>();
      for (InternetAddress parsed : InternetAddress.parse(text, true)) {
        parsed.validate();
        // A new address encodes a name that is not ASCII.
        addresses.add(
            new InternetAddress(inAscii(parsed.getAddress()), parsed.getPersonal(), UTF_8.name()));
      }
      if (!addresses.isEmpty() && text.chars().noneMatch(Character::isISOControl)) {
        return addresses;
      }
    } catch (AddressException | IOException | IllegalArgumentException notAnAddress) {
      // The error below names the setting.
    }
    throw setting.expected("an e-mail address");
  }

  /** SMTP carries only ASCII. A domain can be encoded in it, but a mailbox's name cannot. */
  private static String inAscii(String address) throws AddressException {
    int domain = address.lastIndexOf('@') + 1;
    String ascii = address.substring(0, domain) + IDN.toASCII(address.substring(domain));
    if (!ascii.matches("\\p{ASCII}*")) {
      throw new AddressException();
    }
    return ascii;
  }

  @Override
  public void send(String text, Duration timeout) throws Failure {
    try {
      deliver(message(Json.read(text, Alert.class), Session.getInstance(properties(timeout))));
    } catch (AuthenticationFailedException e) {
      throw new Failure("the server refused the user or the password", Remedy.STOP);
    } catch (MessagingException e) {
      throw failure(e, timeout);
    }
  }

  /** One mailbox that is gone must not keep the mail from the others. */
  private void deliver(MimeMessage message) throws MessagingException, Failure {
    String user = entry.get("user").map(environment::resolve).orElse(null);
    String password = entry.get("password").map(environment::resolve).orElse(null);
    try {
      Transport.send(message, user, password);
    } catch (SendFailedException e) {
      Address[] refused = Objects.requireNonNullElse(e.getInvalidAddresses(), new Address[0]);
      Address[] others = Objects.requireNonNullElse(e.getValidUnsentAddresses(), new Address[0]);
      if (refused.length == 0 || others.length == 0) {
        throw e;
      }
      Transport.send(message, others, user, password);
      String some = Plural.of(refused.length, "recipient");
      throw new Failure(
          "the mail server refused " + some + ", and took the mail for the others", Remedy.NONE);
    }
  }

  private static Failure failure(MessagingException thrown, Duration timeout) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      int code =
          cause instanceof SMTPSendFailedException refusal
              ? refusal.getReturnCode()
              : cause instanceof SMTPAddressFailedException refusal ? refusal.getReturnCode() : 0;
      if (code > 0) {
        String whom = cause instanceof SMTPAddressFailedException ? " to a recipient" : "";
        Remedy remedy = code < 500 ? Remedy.RETRY : Remedy.SKIP_MESSAGE;
        return new Failure("the server answered with code " + code + whom, remedy);
      }
    }
    // The mail library has no exception or code of its own for this case.
    return String.valueOf(thrown.getMessage()).contains("STARTTLS is required")
        ? new Failure(
            "the server does not offer STARTTLS; to send without it, set tls: none", Remedy.STOP)
        : Failure.of(thrown, timeout);
  }

  private Properties properties(Duration timeout) {
    Matcher server = server(entry.require("smtp"));
    String host = server.group(1);
    String port = server.group(2) != null ? server.group(2) : tls == Tls.IMPLICIT ? "465" : "587";
    boolean isLocal = Set.of("localhost", "127.0.0.1", "[::1]").contains(host);
    Tls usual = port.equals("465") ? Tls.IMPLICIT : isLocal ? Tls.NONE : Tls.STARTTLS;
    Tls chosen = Objects.requireNonNullElse(tls, usual);
    Properties properties = new Properties();
    BiConsumer<String, Object> set =
        (key, value) -> properties.setProperty("mail.smtp." + key, value.toString());
    set.accept("host", host);
    set.accept("port", port);
    set.accept("ssl.enable", chosen == Tls.IMPLICIT);
    set.accept("starttls.enable", chosen == Tls.STARTTLS);
    set.accept("starttls.required", chosen == Tls.STARTTLS);
    set.accept("ssl.checkserveridentity", true);
    // The server has the mail before QUIT, and a stall there must not cause a second copy.
    set.accept("quitwait", false);
    set.accept("connectiontimeout", timeout.toMillis());
    set.accept("timeout", timeout.toMillis());
    set.accept("writetimeout", timeout.toMillis());
    return properties;
  }

  private MimeMessage message(Alert alert, Session session) throws MessagingException {
    MimeMessage message =
        new MimeMessage(session) {
          @Override
          protected void updateMessageID() throws MessagingException {
            setHeader("Message-ID", "<" + alert.id() + "@weir.invalid>");
          }
        };
    message.setFrom(addresses(entry.require("from")).get(0));
    message.setRecipients(
        Message.RecipientType.TO,
        entry.require("email").oneOrMore().stream()
            .flatMap(to -> addresses(to).stream())
            .toArray(InternetAddress[]::new));
    message.setSubject("[Weir] " + Printable.of(alert.summary()), UTF_8.name());
    message.setSentDate(Date.from(Instant.parse(alert.at())));
    message.setHeader("Auto-Submitted", "auto-generated");
    StringJoiner body = new StringJoiner("\n\n", "", "\n").add(Printable.of(alert.summary()) + ".");
    alert.tables().stream().limit(MOST_ITEMS).forEach(item -> body.add(item.text()));
    if (alert.tables().size() > MOST_ITEMS) {
      body.add("And " + (alert.tables().size() - MOST_ITEMS) + " more.");
    }
    if (alert.event() == Alert.Event.FAILURE) {
      body.add("To see why: weir run");
    } else if (alert.release() != null) {
      body.add(
          alert.release() == 0
              ? "Nothing has been published yet."
              : "Readers see release " + alert.release() + ".");
      body.add(
          alert.docs() == null ? "For the details: weir docs --open" : "Details: " + alert.docs());
    }
    message.setText(body.toString(), UTF_8.name());
    return message;
  }
}
