package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.STRING;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.Box;
import org.jadios.NotFoundException;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.ThreadRanks;
import org.jadios.UnsupportedException;
import org.jadios.cli.bpls.Bpls;
import org.jadios.cli.testing.Cli;
import org.jadios.tests.remote.WebServer;
import org.jadios.tests.steps.Steps;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Log;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** External links, virtual datasets and external storage lead only where the user allows, and never to silent zeros. */
@Tag("slow")
class LinkedFilesTest {
    private static final List<String> WAYS = List.of("/link/", "/virtual/", "/storage/");

    @TempDir
    static Path dir;

    @BeforeAll
    static void generate() {
        Hdf5.python("write_linked.py", dir);
    }

    private static int[] read(String file, String parameters, String name, Selection selection) {
        try (Log unused = new Log();
                ReadEngine in =
                        Steps.io(parameters).openReader(file.contains("://") ? Adios.path(file) : dir.resolve(file))) {
            return (int[]) in.get(in.findVariable(name).orElseThrow(), selection);
        }
    }

    private static int[] read(String file, String name) {
        return read(file, "", name, Selection.all());
    }

    @ParameterizedTest
    @ValueSource(strings = {"below", "up and down", "absolute inside", "symlink inside", "moved"})
    void aFileInTheFolderTreeIsRead(String name) {
        for (String way : WAYS) {
            assertThat(read("data/main.h5", way + name)).as(way).containsExactly(1, 2, 3, 4);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "up",
                "down and up",
                "longer name",
                "absolute",
                "symlink",
                "symlinked folder",
                "up from a symlink"
            })
    void aFileOutsideIsReadOnlyIfTheUserAllowsIt(String name) {
        for (String way : WAYS) {
            for (String file : List.of("data/main.h5", "private/shortcut.h5")) {
                assertThatThrownBy(() -> read(file, way + name))
                        .isInstanceOf(UnsupportedException.class)
                        .hasMessageContainingAll(way + name, "outside the folder", "LinkFolder");
            }
            assertThat(read("data/main.h5", "LinkFolder=" + dir, way + name, Selection.all()))
                    .containsExactly(1, 2, 3, 4);
        }
    }

    @Test
    void onAServerTheAllowedFolderIsAUrl() throws IOException {
        try (WebServer web = new WebServer(dir)) {
            String main = web.url("data/main.h5?token=1");
            for (String way : WAYS) {
                assertThat(read(main, way + "below")).containsExactly(1, 2, 3, 4);
                for (String folder : List.of(web.url("private/"), web.url(""), "/")) {
                    assertThat(read(main, "LinkFolder=" + folder, way + "up", Selection.all()))
                            .containsExactly(1, 2, 3, 4);
                }
                for (String folder : List.of(web.url("data-more"), dir.toString())) {
                    assertThatThrownBy(() -> read(main, "LinkFolder=" + folder, way + "up", Selection.all()))
                            .hasMessageContaining("outside the folder");
                }
            }
        }
    }

    /** h5py stores the name by which the source was opened. */
    @Test
    void aNameMayStartAtTheWorkingDirectoryButNotLeaveTheTree() {
        List<String> bpls = List.of("env", "-C", dir.toString());
        String out = Command.run(
                        bpls, Tools.java(Bpls.class), List.of("-l", "data/main.h5", "-e", ".*working directory"))
                .checkedOut();
        for (String way : WAYS) {
            assertThat(out).containsPattern(way + "from the working directory +\\{4} = 1 / 4");
            assertThat(out).contains(way + "private from").doesNotContainPattern(way + "private from.*1 / 4");
        }
    }

    @Test
    void theLimitHoldsForLinkedFilesAndForTheAllowedFolder() {
        assertThatThrownBy(() -> read("data/main.h5", "/second hand")).hasMessageContaining("outside the folder");
        String allowed = "LinkFolder=" + dir.resolve("private");
        assertThat(read("data/main.h5", allowed, "/second hand", Selection.all()))
                .containsExactly(1, 2, 3, 4);
        assertThatThrownBy(() -> read("data/main.h5", allowed, "/link/longer name", Selection.all()))
                .hasMessageContaining("outside the folder");
    }

    @Test
    void aLinkedGroupHasItsOwnFilesLinksAndAttributesOnEveryRank() {
        ThreadRanks.run(2, comm -> {
            try (ReadEngine in = Steps.io(comm, "").openReader(dir.resolve("data/main.h5"))) {
                in.loadStep(0);
                assertThat(in.attribute("/group/inner/unit").value(STRING)).isEqualTo("K");
                for (String name : List.of("/group/inner", "/virtual/below", "/storage/below")) {
                    assertThat(in.get(in.variable(name, INT32), Selection.all()))
                            .containsExactly(1, 2, 3, 4);
                }
            }
        });
    }

    @ParameterizedTest
    @CsvSource({
        "/half, moved-away.h5",
        "/unlimited, moved-away.h5",
        "/storage, moved-away.bin",
        "/no dataset, no object w",
        "/gap, even1",
        "/no series, none0",
        "/no folders, /gone/%b",
        "/circle, circle.h5",
        "/too short, [2]",
        "/itself, their own sources"
    })
    void aSourceThatCannotGiveItsElementsIsNamed(String name, String reason) {
        assertThatThrownBy(() -> read("data/missing.h5", name))
                .isInstanceOf(AdiosException.class)
                .hasMessageContainingAll(name, reason);
    }

    @Test
    void aMissingSourceCostsOnlyItsOwnElements() {
        assertThat(read("data/missing.h5", "", "/half", Selection.box(Box.ofCount(4))))
                .containsExactly(1, 2, 3, 4);
        assertThatThrownBy(() -> read("data/missing.h5", "/half")).isInstanceOf(NotFoundException.class);
        assertThat(read("data/missing.h5", "", "/gap", Selection.box(Box.of(new long[] {12}, new long[] {4}))))
                .containsExactly(1, 2, 3, 4);
        try (Log log = new Log();
                ReadEngine in = Steps.io("").openReader(dir.resolve("data/missing.h5"))) {
            assertThat(in.findVariable("/link")).isEmpty();
            assertThat(log.lines()).singleElement().asString().contains("/link", "moved-away.h5");
        }
    }

    @Test
    void bplsListsPastAMissingSourceAndTakesTheParameter() {
        assertThat(Cli.bpls(dir.resolve("data/missing.h5"), "-l").checkedOut())
                .contains("/half")
                .containsPattern("/short +\\{2} = 1 / 2");
        assertThat(Cli.bpls(dir.resolve("data/main.h5"), "-d /virtual/up -P LinkFolder=" + dir)
                        .checkedOut())
                .contains("1 2 3 4");
    }

    @Test
    void anUnlimitedMappingGrowsWithItsSourceAlsoThroughAnother() {
        assertThat(read("data/missing.h5", "/grown")).containsExactly(0, 1, 2, 3, 4, 5);
        assertThat(read("data/missing.h5", "/grown twice")).containsExactly(0, 1, 2, 3, 4, 5);
    }

    @Test
    void aLimitedMappingTakesTheFirstRowsOfASourceThatHasGrown() {
        assertThat(read("data/missing.h5", "/outgrown")).containsExactly(0, 1, 2, 3);
    }
}
