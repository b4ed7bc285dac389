package org.jadios.cli.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import org.jadios.Complex;
import org.jadios.DataType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What C leaves undefined. The system tests compare the rest with the C library. */
class ElementFormatTest {
    @Test
    void aFormatOfAnotherTypeStillShowsTheValue() {
        assertThat(text(DataType.INT64, "%.1f", Long.MIN_VALUE + 1)).isEqualTo("-9223372036854775807.0");
        assertThat(text(DataType.UINT64, "%.3e", -1L)).isEqualTo("1.845e+19");
        assertThat(text(DataType.UINT64, "%d", -1L)).isEqualTo("18446744073709551615");
        assertThat(text(DataType.INT64, "%d", 1L << 40)).isEqualTo("1099511627776");
        assertThat(text(DataType.FLOAT64, "%5d", 2.5)).isEqualTo("  2.5");
        assertThat(text(DataType.STRING, "%6.2f", "text")).isEqualTo("\"text\"");
    }

    @Test
    void conversionsTakeThePartsOfAComplexNumberInTurn() {
        assertThat(text(DataType.COMPLEX128, "%.1f%+.1fj 100%%", new Complex(1, -2)))
                .isEqualTo("1.0-2.0j 100%");
    }

    @ParameterizedTest
    @ValueSource(strings = {"%", "%n", "%*d", "%1$d", "%p", "%99999f", "%.99999999999f"})
    void refusesWhatIsNoFormatForOneElement(String format) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ElementFormat.of(DataType.FLOAT64, format))
                .withMessageContaining(format);
    }

    private static String text(DataType<?, ?> type, String format, Object value) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (BufferedOutput out = new BufferedOutput(text, "memory")) {
            ElementFormat.of(type, format).printValue(out, value);
        }
        return text.toString(StandardCharsets.UTF_8);
    }
}
