package org.jadios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import org.jadios.Condition.Comparison;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
                    a>1 or b<2 AND not c=3     ; "a" > 1 or ("b" < 2 and not "c" == 3)
                    500<T<=8e2                 ; "T" > 500 and "T" <= 8E+2
                    !(e/px<>-.5)&&isnan (é_1)  ; not "e/px" != -0.5 and isnan("é_1")
                    info > -Inf || note >= /x  ; "info" > -Infinity or "note" >= "/x"
                    ishole("a ""b"" or")       ; ishole("a ""b"" or")
                    /data/%T/E.x == isnan      ; "/data/%T/E.x" == "isnan"
                    """)
    void textIsParsedAndPrintedBack(String typed, String meant) {
        Condition condition = Condition.parse(typed);
        assertThat(condition).hasToString(meant).isEqualTo(Condition.parse(meant));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
                    ``                ; ends where a variable or a number
                    T                 ; ends where one of <
                    T > 1 and         ; ends where a variable
                    T * 2 > 1         ; character 3
                    T > 1,5           ; character 6
                    T > 5K            ; character 5
                    (T > 1            ; ')'
                    T == nan          ; isnan(NAME)
                    "T > 1            ; not closed
                    1 < 2             ; two numbers
                    T > 1e99999999999 ; exponent
                    """)
    void aSlipIsNamed(String typed, String message) {
        assertThatThrownBy(() -> Condition.parse(typed))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }

    @Test
    void lengthIsFreeAndDepthIsBounded() {
        assertThat(Condition.parse(String.join(" or ", Collections.nCopies(20_000, "a == 1")))
                        .variables())
                .containsExactly("a");
        assertThatThrownBy(() -> Condition.parse("(".repeat(100_000))).hasMessageContaining("200 deep");
        Condition deepest = Condition.isNaN("a");
        for (int depth = 1; depth < Condition.DEEPEST; depth++) {
            deepest = depth % 2 == 0 ? deepest.not() : deepest.and(Condition.isNaN("b"));
        }
        assertThat(Condition.parse(deepest.toString())).isEqualTo(deepest);
        assertThatThrownBy(deepest::not).hasMessageContaining("200 deep");
    }

    @Test
    void aBuiltConditionKeepsAnyNameAndNumber() {
        Condition built = Condition.compare("x\" or \"y", Comparison.LESS, Long.MAX_VALUE)
                .and(Condition.compare("z", Comparison.EQUAL, 0.1f));
        assertThat(Condition.parse(built.toString())).isEqualTo(built);
        assertThat(built.variables()).containsExactly("x\" or \"y", "z");
        assertThatThrownBy(() -> Condition.compare("z", Comparison.EQUAL, Double.NaN))
                .hasMessageContaining("isNaN");
    }
}
