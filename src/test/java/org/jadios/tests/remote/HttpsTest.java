package org.jadios.tests.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.FLOAT64;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.jadios.Adios;
import org.jadios.cli.jadios.Jadios;
import org.jadios.cli.testing.Cli;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads over TLS from a server on loopback, whose certificate is made for the test. */
@Tag("slow")
class HttpsTest {
    private static final String PASSWORD = "made-up";

    @Test
    void readsFromATrustedServerAloneAndIsNotLedToPlainHttp(@TempDir Path dir) throws Exception {
        Adios.write(dir.resolve("a.h5"), "x", FLOAT64, new double[] {1.5, 2.5});
        Path keys = dir.resolve("keys.p12");
        Command.run(
                        Path.of(System.getProperty("java.home"), "bin", "keytool"),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=test",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        keys,
                        "-storepass",
                        PASSWORD)
                .checkedOut();
        KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(managers.getKeyManagers(), null, null);
        HttpsServer secure = HttpsServer.create();
        secure.setHttpsConfigurator(new HttpsConfigurator(context));

        try (WebServer web = new WebServer(dir, secure);
                WebServer plain = new WebServer(dir)) {
            String url = web.url("a.h5").replace("http:", "https:");
            assertThat(Cli.error("stats", url, "x")).contains(url, "not trusted");
            List<String> trusting = Tools.java(
                    Jadios.class,
                    "-Djavax.net.ssl.trustStore=" + keys,
                    "-Djavax.net.ssl.trustStorePassword=" + PASSWORD);
            assertThat(Command.run(trusting, "stats", url, "x").checkedOut()).contains("1.5", "2.5");

            web.interceptor = exchange -> WebServer.redirect(exchange, plain.url("a.h5"));
            assertThat(Command.run(trusting, "stats", url, "x").err()).contains("from https to http");
            assertThat(plain.requests).isEmpty();
        }
    }
}
