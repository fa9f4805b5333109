// SPDX-License-Identifier: GPL-2.0-only
// Hot.outer;Hot.inner, called often enough to be compiled.
public class Hot {
	static long inner(long state) {
		for (int turn = 0; turn < 2000; turn++)
			state = state * state + 3;
		return state;
	}

	static long outer(long state) {
		return inner(state) + 1;
	}

	public static void main(String[] args) {
		long state = 1;
		for (int turn = 0; turn < 60000; turn++)
			state = outer(state);
		System.out.println(ProcessHandle.current().pid());
	}
}
