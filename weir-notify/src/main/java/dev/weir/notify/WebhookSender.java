package dev.weir.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.http.HttpCall;
import java.io.IOException;
import java.net.URL;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/** Posts a message as JSON to the URL of a {@code notify} entry, with that entry's headers. */
record WebhookSender(Node address, Collection<Node.Entry> headers, Environment environment)
    implements MessageSender {
  static WebhookSender read(Node address, Node entry, Environment environment) {
    WebhookSender sender =
        new WebhookSender(
            address, entry.get("headers").map(Node::entries).orElse(List.of()), environment);
    // A variable is needed only once there is something to send, and its absence stops no run.
    if (!address.text().contains("${env:")) {
      URL unused = sender.url();
    }
    sender.headers.stream().map(Node.Entry::value).forEach(Node::text);
    return sender;
  }

  private URL url() {
    return HttpCall.parseUrl(environment.resolve(address))
        .filter(url -> url.getUserInfo() == null)
        .orElseThrow(
            () ->
                address.error(
                    "expected an address that starts with https:// or http://, with no user name or"
                        + " password in it. Those go in 'headers'."));
  }

  @Override
  public void send(String text, Duration timeout) throws Failure {
    HttpCall.Response answer;
    try {
      answer = prepare(timeout).post(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw Failure.of(e, timeout);
    }
    int status = answer.status();
    if (status / 100 != 2) {
      Remedy refused = List.of(400, 413, 422).contains(status) ? Remedy.SKIP_MESSAGE : Remedy.STOP;
      throw new Failure(
          "the server answered with status " + status,
          answer.isTransientFailure() ? Remedy.RETRY : refused,
          answer.retryAfter());
    }
  }

  private HttpCall prepare(Duration timeout) throws IOException {
    HttpCall call = new HttpCall(url(), timeout).header("Content-Type", "application/json");
    for (Node.Entry header : headers) {
      Node name = header.key();
      String value = environment.resolve(header.value()).strip();
      if (!HttpCall.allowsHeader(name.text(), value)) {
        throw name.error(
            "HTTP does not allow the header '" + name + "', or its value. Correct or remove it.");
      }
      call.header(name.text(), value);
    }
    return call;
  }
}
