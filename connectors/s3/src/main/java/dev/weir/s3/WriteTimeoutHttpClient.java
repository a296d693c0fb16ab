package dev.weir.s3;

import dev.weir.core.Watchdog;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.utils.AttributeMap;

/** Ends an upload that the store has stopped reading. A socket's own time-out is only for reads. */
record WriteTimeoutHttpClient(SdkHttpClient client, Duration timeout) implements SdkHttpClient {
  /** Through a builder, the client gets the SDK's time-outs for connecting. */
  record Builder(Duration timeout) implements SdkHttpClient.Builder<Builder> {
    @Override
    public SdkHttpClient buildWithDefaults(AttributeMap defaults) {
      return new WriteTimeoutHttpClient(
          UrlConnectionHttpClient.builder().socketTimeout(timeout).buildWithDefaults(defaults),
          timeout);
    }
  }

  @Override
  public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
    if (request.contentStreamProvider().isEmpty()) {
      return client.prepareRequest(request);
    }
    Watchdog watchdog = new Watchdog(timeout);
    var watched = HttpExecuteRequest.builder().request(request.httpRequest());
    watched.contentStreamProvider(
        () -> reporting(request.contentStreamProvider().get().newStream(), watchdog));
    ExecutableHttpRequest upload = client.prepareRequest(watched.build());
    return new ExecutableHttpRequest() {
      @Override
      public HttpExecuteResponse call() throws IOException {
        try {
          return watchdog.call(upload::call);
        } catch (TimeoutException stalled) {
          Watchdog.inBackground(upload::abort);
          throw new SocketTimeoutException("Write timed out");
        }
      }

      @Override
      public void abort() {
        upload.abort();
      }
    };
  }

  private static InputStream reporting(InputStream content, Watchdog watchdog) {
    return new FilterInputStream(content) {
      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        watchdog.progress();
        return super.read(bytes, offset, length);
      }
    };
  }

  @Override
  public String clientName() {
    return client.clientName();
  }

  @Override
  public void close() {
    client.close();
  }
}
