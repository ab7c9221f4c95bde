//! Traffic and A/B tests.

use super::Words;
use crate::language::phrases;

phrases! {
    for Words;
    day: "24 hours", "24 小时";
    week: "7 days", "7 天";
    month: "30 days", "30 天";
    past_period(start):
        "Nothing has happened lately, so this is the last period with events. It starts at {start}.",
        "近期没有事件，以下是最后一段有事件的时期，始于 {start}。";
    no_events:
        "No events yet. They come from the reader’s pages, the pasted script, POST /v1/events and newsvane import.",
        "还没有事件。事件来自阅读页面、嵌入脚本、POST /v1/events 或 newsvane import。";
    reads: "Reads", "阅读";
    shown: "Shown", "曝光";
    click_through: "Click-through", "点击率";
    unknown_share: "Events naming unknown articles", "指向未知文章的事件";
    by_method: "Click-through by method", "各方法的点击率";
    method: "Method", "方法";
    other_lists: "Lists made elsewhere", "外部生成的列表";
    by_method_help:
        "Reads that name a list, for each item reported as shown in one. Methods serve different readers and places, so only an A/B test says which is better.",
        "点击率是注明列表的阅读数除以列表中的曝光数。各方法面向的读者和位置不同，孰优孰劣要靠 A/B 测试判断。";
    no_lists:
        "No event in this period names a list. Send each list’s id with its shown and read events to measure click-through.",
        "这段时期没有注明列表的事件。在 shown 和 read 事件中带上列表 ID，即可统计点击率。";
    unknown_articles: "Unknown articles", "未知文章";
    no_orphans: "Every event in this period named a stored article.", "这段时期的事件都指向已入库的文章。";
    orphans(orphans, events):
        "{orphans} of {events} events named an article that was not stored at the time.",
        "{events} 个事件中，有 {orphans} 个指向当时尚未入库的文章。";
    orphans_help:
        "Such an article cannot be recommended. Check that events and articles use the same ids, and that every article is sent.",
        "这些文章无法被推荐。请检查事件与文章使用的 ID 是否一致，以及文章是否都已发送。";
    still_unknown: "Named lately, and still missing:", "最近被提到、仍未入库的 ID：";
    faulty_articles: "Articles that cannot be used", "无法使用的文章";
    faulty_help: "The rest of the site is not affected. Send each of these again, or delete it.", "站点的其余部分不受影响。请重新发送或删除这些文章。";
    unreadable: "What is stored is damaged, so it is left out.", "存储的内容已损坏，因此不再展示。";
    unanalysable: "Its text could not be analysed, so it is recommended without its words.", "正文无法分析，推荐时不使用其中的词语。";
    readers_own_article: "An article in a reader’s own feed", "某位读者私人订阅源中的文章";
    this_server: "This server", "本服务器";
    live_articles: "Articles that can be recommended", "可推荐的文章";
    readers_in_memory: "Readers in memory", "内存中的读者";
    all_events: "Events taken in", "已处理的事件";
    upkeep_failures: "Failures of background work", "后台任务失败次数";

    no_experiments:
        "No test has been run. A test splits readers between methods, and compares how much of their lists they read.",
        "还没有做过测试。测试会把读者分给不同的方法，并比较各组的点击率。";
    running_since(time): "Running since {time}.", "自 {time} 起运行。";
    ran(start, end): "Ran from {start} to {end}.", "运行于 {start} 至 {end}。";
    stop: "Stop the test", "结束测试";
    stop_for_good: "Stop it for good, and keep its results", "确认结束（结果保留，不可重启）";
    arm: "Arm", "分组";
    readers: "Readers", "读者";
    interval: "95% interval", "95% 置信区间";
    against_control: "Against the control", "与对照组相比";
    control: "Control", "对照组";
    challenger: "Challenger", "实验组";
    ahead: "Ahead", "领先";
    behind: "Behind", "落后";
    undecided: "No clear difference", "尚无明显差异";
    points(difference, low, high): "{difference} points ({low} to {high})", "{difference} 个百分点（{low} 至 {high}）";
    unmatched(arm, count):
        "Reads in arm {arm} with no shown event, which are in no rate: {count}.",
        "{arm} 组有 {count} 次阅读没有对应的曝光，未计入点击率。";
    interval_help:
        "Decide beforehand how long a test will run. Stopping at the first clear difference finds some that are not there.",
        "请事先定好测试时长。一看到差异就停止，容易得出错误的结论。";
    by_placement: "By placement", "按位置";
    placement: "Placement", "位置";
    all_experiments: "All tests", "全部测试";
    new_experiment: "Start a test", "开始新测试";
    name: "Name (letters, digits, - and _)", "名称（字母、数字、- 和 _）";
    start: "Start", "开始";
    start_help:
        "Half of the readers get each method. For more arms, other weights or variants of the settings, use POST /v1/experiments.",
        "两种方法各分到一半读者。如需更多分组、其他权重或不同的参数，请使用 POST /v1/experiments。";
}
