import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;

/** A script that takes the first free cell of 3 by 3, once it has made files and garbage. */
class Student {
    static byte[] garbage;

    public static void main(String[] arguments) throws Exception {
        Files.writeString(Files.createTempFile("notes", null), "kept");
        Files.writeString(Path.of(System.getProperty("user.home"), "notes"), "kept");
        for (int count = 0; count < 30_000; count++) garbage = new byte[100_000];

        var input = new BufferedReader(new InputStreamReader(System.in));
        var game = "";
        System.out.println("{\"type\":\"hello\",\"version\":2,\"name\":\"student\"}");
        for (String line; (line = input.readLine()) != null; ) {
            game += line;
            var side = game.contains("\"you\":\"x\"") ? "x" : "o";
            if (line.contains("\"welcome\"") || line.contains("\"ended\"")) {
                game = "";
                System.out.println("{\"type\":\"seek\"}");
            } else if (line.contains("\"turn\":\"" + side + "\"")) {
                System.out.println("{\"type\":\"move\",\"cell\":\"" + firstFree(game) + "\"}");
            }
        }
    }

    static String firstFree(String game) {
        for (var cell : "a1 b1 c1 a2 b2 c2 a3 b3 c3".split(" ")) {
            if (!game.contains("\"" + cell + "\"")) return cell;
        }
        throw new IllegalStateException("the board is full");
    }
}
