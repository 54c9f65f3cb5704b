// A bot for inarow. Fill in `choose`, and leave the rest as it is. You may print whatever you like.
//
//     inarow check script:java,arg=Bot.java
//     inarow match script:java,arg=Bot.java bot:level=2 --rules connect4 --movetime 1000

import java.io.*;
import java.util.*;
import java.util.regex.*;

public class Bot {
    /** Returns one of game.legal, such as "b2". */
    static String choose(Game game) {
        for (char side : new char[] {game.you, game.other}) {
            for (String cell : game.legal) {
                // Win if you can, and else block.
                if (game.lineLength(cell, side) >= game.run) return cell;
            }
        }
        return game.legal.get(new Random().nextInt(game.legal.size()));
    }

    /** A game in which it is your move. A cell is a column's letter and a row's number. */
    static class Game {
        final String rules;
        /** A line of `run` stones wins. With gravity, row 1 is the bottom row. */
        final int width, height, run;
        final List<String> moves, legal;
        /** 'x' or 'o' for each cell that is taken. */
        final Map<String, Character> board = new HashMap<>();
        final char you, other;

        Game(String rules, List<String> moves, List<String> legal) {
            String[] parts = rules.split(",");
            this.rules = rules;
            width = Integer.parseInt(parts[0]);
            height = Integer.parseInt(parts[1]);
            run = Integer.parseInt(parts[2]);
            this.moves = new ArrayList<>(moves);
            this.legal = legal;
            for (int ply = 0; ply < moves.size(); ply++) board.put(moves.get(ply), "xo".charAt(ply % 2));
            you = "xo".charAt(moves.size() % 2);
            other = "ox".charAt(moves.size() % 2);
        }

        /** The longest line that a stone of `side` on this cell would be part of. */
        int lineLength(String cell, char side) {
            int longest = 0;
            for (int[] way : new int[][] {{1, 0}, {0, 1}, {1, 1}, {1, -1}}) {
                int length = 1 + beyond(cell, side, way[0], way[1]) + beyond(cell, side, -way[0], -way[1]);
                longest = Math.max(longest, length);
            }
            return longest;
        }

        private int beyond(String cell, char side, int across, int up) {
            String next = "" + (char) (cell.charAt(0) + across) + (Integer.parseInt(cell.substring(1)) + up);
            return board.getOrDefault(next, ' ') == side ? 1 + beyond(next, side, across, up) : 0;
        }
    }

    /** The words of a field in a line of JSON: one for a text, any number for a list of texts. */
    static List<String> field(String line, String name) {
        Matcher found = Pattern.compile("\"" + name + "\":(\"[^\"]*\"|\\[[^\\]]*])").matcher(line);
        List<String> words = new ArrayList<>();
        Matcher word = Pattern.compile("\"([^\"]*)\"").matcher(found.find() ? found.group(1) : "");
        while (word.find()) words.add(word.group(1));
        return words;
    }

    public static void main(String[] arguments) throws IOException {
        PrintStream requests = System.out;
        System.setOut(System.err);
        BufferedReader events = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        requests.println("{\"type\":\"hello\",\"version\":2,\"name\":\"starter\",\"legal\":true}");
        String rules = "";
        List<String> you = new ArrayList<>(), moves = new ArrayList<>();
        for (String line = events.readLine(); line != null; line = events.readLine()) {
            String type = field(line, "type").get(0);
            if (type.equals("welcome") || type.equals("ended")) requests.println("{\"type\":\"seek\"}");
            if (type.equals("started")) rules = field(line, "rules").get(0);
            if (type.equals("started") || type.equals("chosen")) you = field(line, "you");
            if (type.equals("started") || type.equals("undone")) moves = field(line, "moves");
            if (type.equals("moved")) moves.addAll(field(line, "cell"));
            String legal = line.substring(Math.max(0, line.indexOf("\"legal\":{")));
            if (!legal.startsWith("\"legal\"") || !field(legal, "side").equals(you)) continue;
            List<String> choices = field(legal, "choices");
            requests.println(choices.isEmpty()
                    ? "{\"type\":\"move\",\"cell\":\"" + choose(new Game(rules, moves, field(legal, "cells"))) + "\"}"
                    : "{\"type\":\"choose\",\"choice\":\"" + choices.get(0) + "\"}");
        }
    }
}
