package org.jadios.tests.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.FLOAT64;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jadios.Adios;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class S3SmokeTest {
    @Test
    void reads(@TempDir Path dir) throws IOException {
        S3Server s3 = S3Server.get();
        try (FaultyProxy proxy = new FaultyProxy(s3.port())) {
            for (String name : List.of("a b.bp", "a.h5")) {
                Adios.write(dir.resolve(name), "x", FLOAT64, new double[] {1, 2, 3});
                Path remote = s3.upload(dir.resolve(name), s3.newFolder().resolve(name));
                assertThat(Adios.read(s3.through(proxy, remote), "x", FLOAT64)).containsExactly(1, 2, 3);
                proxy.takeRequests().forEach(r -> System.out.println(r.round() + " " + r.method() + " " + r.target()));
            }
        }
    }
}
