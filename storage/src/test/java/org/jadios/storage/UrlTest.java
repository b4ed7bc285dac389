package org.jadios.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jadios.AdiosException;
import org.jadios.UsageException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** URLs as people type them, and the paths that stand for them. No request is made. */
class UrlTest {
    private static Path path(String url) {
        return StoragePath.ofUrl(url).toPath();
    }

    @ParameterizedTest
    @CsvSource({
        "http://127.0.0.1:1/a/b.bp/, http://127.0.0.1:1/a/b.bp, b.bp",
        "HTTPS://me:secret@LOCALHOST/a.h5?key=secret#top, https://localhost/a.h5, a.h5",
        "http://localhost/my run+ü.h5, http://localhost/my%20run+%C3%BC.h5, my run+ü.h5",
        "http://localhost/a%2Fb%20c, http://localhost/a%2Fb%20c, a/b c",
        "http://localhost/d_%06T.bp, http://localhost/d_%2506T.bp, d_%06T.bp",
        "file:///data/d_%T.bp, /data/d_%T.bp, d_%T.bp"
    })
    void isShownWithoutSecrets(String typed, String shown, String name) {
        assertThat(path(typed)).hasToString(shown);
        assertThat(path(typed).getFileName()).hasToString(name);
        assertThat(StoragePath.of(path(typed).toUri())).hasToString(shown);
    }

    @ParameterizedTest
    @CsvSource({
        "s3://runs/a.bp, add org.jadios:storage-s3",
        "gs://me:secret@runs/a.bp, 'http, https'",
        "http:///a.bp, no valid host",
        "http://me:secret@localhost/a|b, not a valid URL",
        "file://data/a.bp, file:///data/run.bp"
    })
    void aBadOneNamesTheCure(String typed, String cure) {
        assertThatThrownBy(() -> path(typed))
                .isInstanceOf(AdiosException.class)
                .hasMessageContaining(cure)
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @Test
    void becomesNoLocalFolder() {
        assertThatThrownBy(() -> StoragePath.of(Path.of("s3://runs/heat.bp")))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll("s3://... is a URL", "Adios.path");
    }

    @Test
    void itsPathHasPartsLikeAFiles() {
        Path local = Path.of("/a/b/c.bp");
        Path remote = path("http://localhost/a/b/c.bp");
        List<Function<Path, Object>> questions = List.of(
                Path::getNameCount,
                Path::getParent,
                Path::getRoot,
                path -> path.subpath(1, 3),
                path -> path.subpath(1, 3).getParent(),
                path -> path.resolve("d/e"),
                path -> path.resolve("/d"),
                path -> path.resolve(""),
                path -> path.resolveSibling("d"),
                path -> path.resolve(path.getFileName()),
                path -> path.getParent().relativize(path),
                path -> path.relativize(path.resolve("/a/x")),
                path -> List.of(path.startsWith("/a/b"), path.startsWith("a"), path.startsWith("/a/x")),
                path -> List.of(path.endsWith("b/c.bp"), path.endsWith("b"), path.endsWith("/c.bp")));
        for (Function<Path, Object> question : questions) {
            assertThat(question.apply(remote).toString().replace("http://localhost", ""))
                    .isEqualTo(question.apply(local).toString());
        }
        assertThat(remote.startsWith(path("http://127.0.0.1/a"))).isFalse();
    }
}
