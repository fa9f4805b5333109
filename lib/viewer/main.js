// SPDX-License-Identifier: GPL-2.0-only
document.documentElement.classList.add("scripted");
