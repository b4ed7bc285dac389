package org.jadios.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.jadios.DataType;
import org.jadios.cli.testing.Cli;
import org.jadios.cli.testing.Samples;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code bpls} lays out attributes that hold XML as ADIOS2's does. */
@Tag("slow")
class XmlAttributeInteropTest {
    @Test
    void theListingsAreTheSame(@TempDir Path dir) {
        Path dataset = Samples.write(dir.resolve("xml.bp"), (io, out) -> {
            io.defineAttribute(
                    "vtk.xml",
                    "\n <?xml version=\"1.0\"?>\r\n<VTKFile type = \"Image\" v='a\"b>c&amp;\n\tq&#10;&apos;'>"
                            + "<!-- c -->\n <P>\n  <D Name=\"T\"/><E></E><F> step &lt;&gt;\"&#x41;&#1;\n </F>t<G/><H><![CDATA[a<b]]></H></P></VTKFile>");
            io.defineArrayAttribute("arrayXML", DataType.STRING, new String[] {
                "<a/><b:c/>",
                "<a>",
                "<a></b>",
                "text",
                "",
                "x<a>&foo; &</a>y",
                "<!DOCTYPE a><?pi x?><a>é<!--c-->z</a>",
                "<a b=c/>",
                "<1/>"
            });
            io.defineAttribute("other", "<a/>");
            out.put(io.defineValue("value.xml", DataType.STRING), "<a/>");
        });
        String theirs =
                Command.run(Tools.adios2(Tools.ADIOS2, "bpls"), "-la", dataset).checkedOut();
        assertThat(Cli.bpls(dataset, "-la").checkedOut()).isEqualTo(theirs).contains("= \n<VTKFile type=\"Image\"");
    }
}
