// SPDX-License-Identifier: GPL-2.0-only
// Busy.outer;Busy.inner for so many rounds. It prints its pid once both have been compiled.
public class Busy {
	// The switch makes it too long for the compiler to inline, and so to name as its caller.
	static long inner(long state) {
		for (int turn = 0; turn < 2000; turn++) {
			switch (turn) {
			case 3000: case 3010: case 3020: case 3030: case 3040: case 3050: case 3060:
			case 3001: case 3011: case 3021: case 3031: case 3041: case 3051: case 3061:
			case 3002: case 3012: case 3022: case 3032: case 3042: case 3052: case 3080:
				return 0;
			default:
				state = state * state + 3;
			}
		}
		return state;
	}

	static long outer(long state) {
		return inner(state) + 1;
	}

	static long run(long rounds, long state) {
		for (; rounds > 0; rounds--)
			state = outer(state);
		return state;
	}

	public static void main(String[] args) {
		long state = run(50000, 1);
		System.out.println(ProcessHandle.current().pid());
		System.exit(run(Long.parseLong(args[0]), state) == 7 ? 1 : 0);
	}
}
