package org.jadios.spark.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.DataType;
import org.jadios.UsageException;
import org.jadios.spark.support.OtherFileSystem;
import org.jadios.spark.support.SparkTestBase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatasetAddressTest extends SparkTestBase {
    private static DatasetAddress address(Map<String, String> options) {
        spark();
        return SerializationUtils.roundtrip(DatasetAddress.of(new CaseInsensitiveStringMap(options)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a b%20#?.bp", "a.h5"})
    void aDatasetIsReadLocallyAndThroughHadoop(String name) {
        Path file = dir.resolve(name);
        Adios.write(file, "T", DataType.FLOAT64, new double[] {1, 2, 3});

        assertThat(address(Map.of("path", file.toString())).path()).isEqualTo(file);
        DatasetAddress other = address(Map.of("path", OtherFileSystem.url(file)));
        assertThat(other.storagePath().storage().scheme()).isEqualTo("other");
        assertThat(Adios.read(other.path(), "T", DataType.FLOAT64)).containsExactly(1, 2, 3);
    }

    @Test
    void aWebServerIsReadAndNoMessageHasAPasswordOrToken() throws IOException {
        Adios.write(dir.resolve("a.h5"), "T", DataType.FLOAT64, new double[] {1, 2, 3});
        byte[] file = Files.readAllBytes(dir.resolve("a.h5"));
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            if (exchange.getRequestURI().toString().equals("/a.h5?sig=SECRET")) {
                exchange.getResponseHeaders().add("ETag", "\"1\"");
                exchange.sendResponseHeaders(200, file.length);
                exchange.getResponseBody().write(file);
            } else {
                exchange.sendResponseHeaders(404, -1);
            }
            exchange.close();
        });
        server.start();
        try {
            String site = "://me:SECRET@127.0.0.1:" + server.getAddress().getPort();
            assertThat(jadios().load("http" + site + "/a.h5?sig=SECRET")
                            .selectExpr("sum(T)")
                            .first()
                            .getDouble(0))
                    .isEqualTo(6);
            for (String url :
                    new String[] {"http" + site + "/b.h5?sig=SECRET", "http" + site + "/a b", "nothing" + site + "/a.h5"
                    }) {
                assertThatThrownBy(() -> jadios().load(url))
                        .isInstanceOf(AdiosException.class)
                        .hasMessageNotContaining("SECRET");
            }
            assertThat(HadoopStorage.of(URI.create("file:///"), new Configuration())
                            .path(URI.create("other" + site + "/a.h5")))
                    .hasToString("other" + site.replace(":SECRET", "") + "/a.h5");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void badOptionsAreRefused() {
        assertThatThrownBy(() -> address(Map.of()))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("needs the path");
        assertThatThrownBy(() -> address(Map.of("path", "a.bp", "parameters", "Threads")))
                .hasMessageContaining("Key=Value");
        assertThatThrownBy(() -> address(Map.of("path", "nothing://a/b.bp"))).hasMessageContaining("nothing://a/b.bp");
    }
}
