package dev.weir.kafka.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A contract's {@code schema_registry}: a URL, or a map that has one. */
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

  /** A request that has not been sent. It follows no redirect, which would take the login along. */
  HttpURLConnection request(String path, Settings project) throws IOException {
    URL base = base(project.environment());
    String plain =
        base.getProtocol()
            + "://"
            + base.getHost()
            + (base.getPort() < 0 ? "" : ":" + base.getPort())
            + base.getPath().replaceFirst("/+$", "");
    HttpURLConnection request =
        (HttpURLConnection) URI.create(plain + path).toURL().openConnection();
    request.setInstanceFollowRedirects(false);
    request.setRequestProperty(
        "Accept", "application/vnd.schemaregistry.v1+json, application/json");
    authorization(base, project.environment())
        .ifPresent(value -> request.setRequestProperty("Authorization", value));
    if (request instanceof HttpsURLConnection secure && setting.has("certificate")) {
      secure.setSSLSocketFactory(
          trusting(setting.require("certificate"), project).getSocketFactory());
    }
    return request;
  }

  /** Not a URI, which has no host if that has an underscore, as containers' names do. */
  private URL base(Environment environment) {
    try {
      URL base = new URI(environment.resolve(url).strip()).toURL();
      if (!Objects.toString(base.getHost(), "").isEmpty()
          && base.getPort() <= 65_535
          && List.of("http", "https").contains(base.getProtocol())) {
        return base;
      }
    } catch (URISyntaxException
        | MalformedURLException
        | IllegalArgumentException mayQuoteAPassword) {
      // Refused below.
    }
    throw url.error("'schema_registry' needs a URL such as https://host:8081.");
  }

  private Optional<String> authorization(URL base, Environment environment) {
    Optional<String> token = setting.get("token").map(environment::resolve).map(String::strip);
    if (token.filter(text -> !text.matches("\\p{Graph}+")).isPresent()) {
      throw setting.error("the 'token' must be printable ASCII without spaces.");
    }
    Optional<String> login =
        setting
            .get("user")
            .map(
                user ->
                    environment.resolve(user)
                        + ":"
                        + setting.get("password").map(environment::resolve).orElse(""))
            .or(
                () ->
                    Optional.ofNullable(base.getUserInfo())
                        .map(text -> URLDecoder.decode(text.replace("+", "%2B"), UTF_8)));
    return token
        .map(text -> "Bearer " + text)
        .or(
            () ->
                login.map(
                    text -> "Basic " + Base64.getEncoder().encodeToString(text.getBytes(UTF_8))));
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

  /** As it was written, without any login. */
  @Override
  public String toString() {
    return url.text().replaceFirst("//.*@", "//");
  }
}
