package org.jadios.storage.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jadios.AdiosException;
import org.jadios.storage.Interrupts;
import org.jadios.storage.StoragePath;
import org.jadios.storage.remote.RangeReply;
import org.jadios.storage.remote.RefusedException;
import org.jadios.storage.remote.Retries;
import org.jspecify.annotations.Nullable;

/** Sends one GET, follows its redirects, and sorts its reply. The password goes only to the origin for which it was given. */
final class HttpRequests {
    private static final int MOST_REDIRECTS = 8;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

    /** Version 1.1, because requests that share one connection do not add up to a link's speed. */
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Retries.CONNECT_TIMEOUT)
            .build();

    private HttpRequests() {}

    enum Kind {
        CONTENT,
        BEYOND_THE_END,
        FOLDER,
        MISSING
    }

    record Reply(Kind kind, HttpHeaders headers, InputStream body) implements AutoCloseable {
        Optional<String> header(String name) {
            return headers.firstValue(name);
        }

        @Override
        public void close() throws IOException {
            body.close();
        }
    }

    static String originOf(URI url) {
        return (url.getScheme() + "://" + url.getHost()).toLowerCase(Locale.ROOT)
                + (url.getPort() < 0 ? "" : ":" + url.getPort());
    }

    /** Returns the reply about a file, whose name is for messages. Throws an IOException for a failure that may pass. */
    static Reply get(StoragePath file, URI url, @Nullable String userInfo, String range) throws IOException {
        URI at = url;
        for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
            HttpResponse<InputStream> response =
                    send(file, at, originOf(at).equals(originOf(url)) ? userInfo : null, range);
            int status = response.statusCode();
            if (status == 200 || status == 206) {
                return content(file, response);
            }
            response.body().close();
            if (!REDIRECTS.contains(status)) {
                return new Reply(kindOf(file, status), response.headers(), response.body());
            }
            URI next = redirected(file, at, response.headers());
            if (next.getRawPath().equals(at.getRawPath() + "/")) {
                return new Reply(Kind.FOLDER, response.headers(), response.body());
            }
            at = next;
        }
        throw failure(file, "the server redirects more than " + MOST_REDIRECTS + " times");
    }

    private static HttpResponse<InputStream> send(StoragePath file, URI url, @Nullable String userInfo, String range)
            throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .timeout(Retries.SILENCE_TIMEOUT)
                .header("Range", range)
                .header("Accept-Encoding", "identity")
                .header("User-Agent", "jadios");
        if (userInfo != null) {
            String pair = userInfo.contains(":") ? userInfo : userInfo + ":";
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
        }
        try {
            return CLIENT.send(request.build(), head -> new TimedBody(RangeReply.lengthOf(head.headers()::firstValue)));
        } catch (InterruptedException e) {
            throw Interrupts.failure(e);
        } catch (IOException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof UnresolvedAddressException) {
                    throw failure(file, "the host " + url.getHost() + " is unknown");
                }
                if (cause instanceof CertificateException) {
                    throw failure(
                            file, "the certificate of " + url.getHost() + " is not trusted: " + cause.getMessage());
                }
            }
            // The client's own messages can quote what a server has sent.
            throw new IOException(
                    e instanceof ConnectException
                            ? "there is no connection to " + originOf(url)
                            : e instanceof HttpTimeoutException
                                    ? originOf(url) + " does not answer"
                                    : "the connection to %s broke (%s)"
                                            .formatted(
                                                    originOf(url), e.getClass().getSimpleName()));
        }
    }

    private static Reply content(StoragePath file, HttpResponse<InputStream> response) throws IOException {
        HttpHeaders headers = response.headers();
        if (!headers.firstValue("Content-Encoding").orElse("identity").equalsIgnoreCase("identity")) {
            response.body().close();
            throw failure(file, "the server compresses it in transfer, although asked not to");
        }
        if (response.statusCode() == 206 && headers.firstValue("Content-Range").isEmpty()) {
            response.body().close();
            throw new IOException("the reply is a part of the file, and does not say which");
        }
        // A folder's listing or a page that says "not found". No dataset is served so.
        boolean isPage = response.statusCode() == 200
                && headers.firstValue("Content-Type").orElse("").startsWith("text/html")
                && headers.firstValue("Last-Modified")
                        .or(() -> headers.firstValue("ETag"))
                        .isEmpty();
        return new Reply(isPage ? Kind.MISSING : Kind.CONTENT, headers, response.body());
    }

    private static Kind kindOf(StoragePath file, int status) throws IOException {
        if (status == 404 || status == 410) {
            return Kind.MISSING;
        }
        if (status == 416) {
            return Kind.BEYOND_THE_END;
        }
        if (status == 401 || status == 403) {
            throw new RefusedException("Cannot read %s: the server denies access (HTTP %s)".formatted(file, status));
        }
        if (Retries.mayPass(status)) {
            throw new IOException("the server answers HTTP " + status);
        }
        throw failure(file, "the server answers HTTP " + status);
    }

    private static URI redirected(StoragePath file, URI from, HttpHeaders headers) {
        URI to;
        try {
            to = from.resolve(new URI(headers.firstValue("Location").orElse(":")));
        } catch (URISyntaxException e) {
            throw failure(file, "the server redirects to no valid URL");
        }
        boolean safe = "https".equalsIgnoreCase(to.getScheme())
                || ("http".equalsIgnoreCase(to.getScheme()) && from.getScheme().equalsIgnoreCase("http"));
        if (!safe || to.getHost() == null) {
            throw failure(
                    file,
                    "the server redirects from %s to %s, which is not followed"
                            .formatted(from.getScheme(), to.getScheme()));
        }
        return to;
    }

    private static AdiosException failure(StoragePath file, String reason) {
        return new AdiosException("Cannot read " + file + ": " + reason);
    }
}
