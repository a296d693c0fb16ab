package dev.weir.kafka.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.http.HttpCall;
import dev.weir.core.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Holds a contract's {@code schema_registry}, which is a URL or a map with a URL and a login. */
public record SchemaRegistrySettings(Node setting, Node url) {
  public static SchemaRegistrySettings read(Node setting) {
    if (setting.kind() == Node.Kind.MAP) {
      setting
          .allowing(List.of("url", "user", "password", "token", "certificate"))
          .entries()
          .forEach(entry -> entry.value().text());
    }
    Node url = setting.kind() == Node.Kind.MAP ? setting.require("url") : setting;
    String unused = url.text();
    return new SchemaRegistrySettings(setting, url);
  }

  /** Prepares a request for a path of the registry's API. */
  HttpCall request(String path, Settings project, Duration timeout) throws IOException {
    URL base =
        HttpCall.parseUrl(project.environment().resolve(url))
            .orElseThrow(
                () -> url.error("'schema_registry' needs a URL such as https://host:8081."));
    String file = base.getPath().replaceFirst("/+$", "") + path;
    HttpCall call =
        new HttpCall(new URL(base.getProtocol(), base.getHost(), base.getPort(), file), timeout)
            .header("Accept", "application/vnd.schemaregistry.v1+json, application/json");
    authorization(base, project.environment())
        .ifPresent(value -> call.header("Authorization", value));
    if (base.getProtocol().equals("https") && setting.has("certificate")) {
      call.trust(trusting(setting.require("certificate"), project));
    }
    return call;
  }

  private Optional<String> authorization(URL base, Environment environment) {
    Optional<String> token = setting.get("token").map(environment::resolve).map(String::strip);
    if (token.filter(text -> !text.matches("\\p{Graph}+")).isPresent()) {
      throw setting.error("the 'token' must be printable ASCII without spaces.");
    }
    if (token.isPresent()) {
      return Optional.of("Bearer " + token.get());
    }
    Optional<String> inUrl = Optional.ofNullable(base.getUserInfo());
    Function<String, Optional<String>> value = key -> setting.get(key).map(environment::resolve);
    return value
        .apply("user")
        .map(user -> user + ":" + value.apply("password").orElse(""))
        .or(() -> inUrl.map(login -> URLDecoder.decode(login.replace("+", "%2B"), UTF_8)))
        .map(login -> "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
  }

  private static SSLContext trusting(Node file, Settings project) {
    try (InputStream pem =
        Files.newInputStream(project.root().resolve(project.environment().resolve(file)))) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        store.setCertificateEntry(String.valueOf(store.size()), certificate);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw file.error("cannot read certificates in PEM from " + file + ".");
    }
  }

  /** Returns the URL as it was written, without any login. */
  @Override
  public String toString() {
    return url.text().replaceFirst("//.*@", "//");
  }
}
