package org.jadios.spark.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jadios.Adios;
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
    void badOptionsAreRefused() {
        assertThatThrownBy(() -> address(Map.of()))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("needs the path");
        assertThatThrownBy(() -> address(Map.of("path", "a.bp", "parameters", "Threads")))
                .hasMessageContaining("Key=Value");
        assertThatThrownBy(() -> address(Map.of("path", "nothing://a/b.bp"))).hasMessageContaining("nothing://a/b.bp");
    }
}
