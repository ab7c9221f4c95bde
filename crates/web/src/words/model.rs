//! The offer of the sentence model.

use super::Words;
use crate::language::phrases;

phrases! {
    for Words;
    welcome_model: "Optional: match by meaning", "可选：按含义匹配";
    model_offer:
        "With a sentence model, stories are matched by what they mean as well as by their words, even across languages. \
         It is downloaded once, from Hugging Face or your mirror of it, and runs on this server.",
        "有了句向量模型，除了词语，还能按含义匹配新闻，跨语言也可以。模型只需从 Hugging Face 或你的镜像下载一次，在本服务器上运行。";
    download_model(megabytes): "Download the model ({megabytes} MB)", "下载模型（{megabytes} MB）";
    downloading_model(done, total):
        "Downloading the model: {done} of {total} MB. You can leave this page.",
        "正在下载模型：{done} / {total} MB。可以离开本页。";
    model_failed: "That did not work:", "未能获取模型：";
    model_loaded: "The model is loaded:", "模型已加载：";
}
